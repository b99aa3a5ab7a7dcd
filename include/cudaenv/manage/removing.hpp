#pragma once

#include "cudaenv/install/leftovers.hpp"
#include "cudaenv/manage/world.hpp"

namespace cudaenv {

/// Removes nothing unless all can be. With `force`, also what is selected.
void remove_installs(const Specs& specs, bool force, const World& world);

/// Every command that changes the root starts with this. Returns the installs whose removal it
/// has finished.
std::vector<Install> recover_from_killed_runs(const World& world);

struct Cleaning {
  std::vector<std::pair<Leftover, std::uint64_t>> dropped;  ///< With their sizes.
  bool has_spared = false;
};
/// Drops the leftovers that no running cudaenv is using.
Cleaning clean_root(bool dry_run, const World& world);

}  // namespace cudaenv
