#pragma once

#include "cudaenv/shell/own_files.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// Makes the root's shims and activate scripts match its installs, and returns how many shims
/// there are. The root gets its own copy of the shim, so moving cudaenv does not break it.
std::size_t rehash(const Root& root, const OwnFiles& own);

/// The shim that the root's was copied from, if it is no longer the same; else empty.
Path changed_original_of_shims(const Root& root);
/// Whether the root has a shim, and it was not copied from this cudaenv's as that is now.
bool has_outdated_shims(const Root& root, const OwnFiles& own);

}  // namespace cudaenv
