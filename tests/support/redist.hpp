#pragma once

#include <map>
#include <string>

#include "cudaenv/base/files.hpp"
#include "support/archives.hpp"

namespace cudaenv::test {

/// A release's components and their files.
using Components = std::map<std::string, Entries>;

/// A small made-up toolkit in the layout of NVIDIA's redist archives. Its nvcc prints
/// "nvcc <version>" and its arguments.
Components toolkit_components(const std::string& version);

/// The headers and libraries of a made-up cuDNN, flat. libcudnn.so holds "<version> for <cuda>".
Entries cudnn_files(const std::string& version, const std::string& cuda);

/// Writes a manifest and its archives into a mirror's folder.
void publish_toolkit(const Path& mirror, const std::string& version, const Components& components,
                     const std::string& platform = "linux-x86_64");
/// `builds` has the files for each major of CUDA.
void publish_library(const Path& mirror, const std::string& product, const std::string& component,
                     const std::string& version, const std::map<std::string, Entries>& builds,
                     const std::string& platform = "linux-x86_64");
void publish_cudnn(const Path& mirror, const std::string& version, const Strings& cuda_majors);

}  // namespace cudaenv::test
