#pragma once

#include <vector>

#include "cudaenv/commands/context.hpp"

namespace cudaenv::commands {

/// What follows the removal of a tree: its shims go, and a global choice that now has no match.
void forget(const Install& install, const Context& context);

/// Every command that changes the root starts with this. Returns the installs whose removal it
/// has finished.
std::vector<Install> recover_from_killed_runs(const Context& context);

}  // namespace cudaenv::commands
