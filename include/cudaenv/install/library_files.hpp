#pragma once

#include "cudaenv/install/layouts.hpp"

namespace cudaenv {

/// The library that a header's or library's file name belongs to.
const Package* library_owning(const std::string& file_name);

/// The folder below `folder` that the library's `include` and `lib` are in, with a slash; or "".
std::string library_root_in(const Path& folder, const Package& library);

/// Keeps all below `root`, which by default is the archive's top folder, and gives `include` and
/// `lib` their usual places. Where there is a folder of libraries for each CUDA, `cuda` says which.
Layout library_layout(const Package& library, const Version& cuda,
                      const std::optional<std::string>& root = {});

/// `libcublas.so` for `libcublas.so.13`, which wheels and runtime packages lack.
void add_plain_names(const Path& tree, const Path& folder);

/// Adds the names that the system's package manager would have made: `cudnn.h` for `cudnn_v7.h`,
/// `libcudnn.so` for `libcudnn.so.9`, `lib64`, and pkg-config files that follow the tree.
void complete_library(const Path& tree, const Plan& plan);

bool has_shared_library(const Path& tree);

/// The toolkits that a build serves, given the series that it was compiled with.
Version served_toolkits(const Package& library, const Version& version, const Version& cuda);

}  // namespace cudaenv
