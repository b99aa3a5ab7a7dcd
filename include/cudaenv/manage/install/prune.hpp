#pragma once

#include "cudaenv/manage/report/list.hpp"

namespace cudaenv {

struct PruneOrder {
  Strings search;  ///< Folders to look for projects in.
  Strings forget;  ///< Projects that are gone for good.
  bool dry_run = false;
};

/// The user's own installs that no known project, no setting and neither this shell nor the global
/// choice selects, each with the projects that once did. Unless it is a dry run, it records the
/// projects that it finds.
std::vector<InstalledPackage> find_unused(const PruneOrder& order, const World& world);

/// Removes those that are still unused, and returns them.
std::vector<InstalledPackage> prune_installs(std::vector<InstalledPackage> unused,
                                             const World& world);

}  // namespace cudaenv
