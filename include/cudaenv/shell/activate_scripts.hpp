#pragma once

#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// Writes the activate script of each of this system's shells for `install` into `tree`, which is
/// its prefix or will become it. They ask the root's shim for the environment when they are
/// sourced, so they hold nothing learnt from one host and share their undo record with `cudaenv
/// use`.
void write_activate_scripts(const Path& tree, const Install& install, const Root& root);

/// Whether they are missing, or call the shim of another root.
bool has_stale_activate_scripts(const Install& install, const Root& root);

}  // namespace cudaenv
