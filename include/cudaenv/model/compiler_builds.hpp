#pragma once

#include "cudaenv/model/version.hpp"

namespace cudaenv {

/// From CUDA 11 on, nvcc's own number, as in V12.1.105, is not that of its release.
bool is_compiler_build(const Version& version);

/// The releases whose nvcc has this number, the oldest first; none if the catalog does not say.
std::vector<Version> releases_with_compiler(const Version& build);

}  // namespace cudaenv
