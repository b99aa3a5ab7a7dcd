#pragma once

#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// Why this machine cannot load a shared library of the tree; empty if it can. Only files are read,
/// since cudaenv's own libstdc++ may be newer than the one that other programs get.
std::string why_it_cannot_load(const Path& tree, const Variables& variables);

}  // namespace cudaenv
