#pragma once

#include "cudaenv/manage/report/list.hpp"

namespace cudaenv {

struct PruneOrder {
  Strings search;  ///< Folders to look for projects in.
  Strings forget;  ///< Projects that are gone for good.
  bool dry_run = false;
};

struct PrunePlan {
  std::vector<InstalledPackage> unused{};  ///< Each with the projects that once selected it.
  /// Those that nothing known selects, and why they stay all the same.
  std::vector<std::pair<Install, std::string>> kept{};
};

/// Finds the user's own installs that are provably unused. Unless it is a dry run, it records the
/// projects that are in the order's folders, or have moved.
PrunePlan plan_pruning(const PruneOrder& order, const World& world);

/// Removes those that are still unused, and returns them.
std::vector<InstalledPackage> prune_installs(std::vector<InstalledPackage> unused,
                                             const World& world);

}  // namespace cudaenv
