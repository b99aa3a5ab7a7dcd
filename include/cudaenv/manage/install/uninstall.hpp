#pragma once

#include "cudaenv/install/leftovers.hpp"
#include "cudaenv/manage/world.hpp"

namespace cudaenv {

/// Removes nothing unless all can be. With `force`, also what is selected. Returns what went or,
/// in a dry run, would go.
std::vector<Install> remove_installs(const Specs& specs, bool force, bool dry_run,
                                     const World& world);

/// Asks no questions.
void remove_install(const Install& install, const World& world);

/// Every command that changes the root starts with this. Returns the installs whose removal it
/// has finished.
std::vector<Install> recover_from_killed_runs(const World& world);

struct CleanResult {
  std::vector<std::pair<Leftover, std::uint64_t>> dropped;  ///< With their sizes.
  bool has_spared = false;
};
/// Drops the leftovers that no running cudaenv is using.
CleanResult clean_root(bool dry_run, const World& world);

}  // namespace cudaenv
