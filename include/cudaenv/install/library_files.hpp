#pragma once

#include "cudaenv/install/layouts.hpp"

namespace cudaenv {

/// The library that a header's or library's file name belongs to.
const Package* library_owning(const std::string& file_name);

/// Picks a library's files out of any of the forms it is shipped in, by their names. Where an
/// archive has a folder of libraries for each CUDA, `cuda` says which is taken.
Layout library_layout(const Package& library, const Version& cuda);

/// Adds the names that the system's package manager would have made: `cudnn.h` for `cudnn_v7.h`,
/// `libcudnn.so` for `libcudnn.so.9`, and `lib64`.
void complete_library(const Path& tree);

bool has_shared_library(const Path& tree);

/// The version that the library's own headers declare.
std::optional<Version> library_header_version(const Package& library,
                                              const Path& include_directory);

/// The toolkits that a build serves, given the series that it was compiled with.
Version served_toolkits(const Package& library, const Version& version, const Version& cuda);

}  // namespace cudaenv
