#pragma once

#include "cudaenv/model/plan.hpp"
#include "cudaenv/model/platform.hpp"

namespace cudaenv {

/// Turns unpacked files into the tree that build tools expect: the usual links, and no file that
/// depends on where the tree stands. On Windows they are that already.
void complete_toolkit(const Path& tree, const Plan& plan, const Platform& platform);

/// After a patch: points each library's links at its newest file of the same major.
void link_newest_libraries(const Path& lib);

/// Makes a relative link inside `tree`, unless the name is taken.
void link_within(const Path& tree, const Path& link, const Path& target);

/// conda-forge's nvcc.profile makes CMake take targets/<arch> for the root. This gives it NVIDIA's
/// paths again and keeps the lines that vary between releases.
std::string unpatch_nvcc_profile(const std::string& profile);

}  // namespace cudaenv
