#pragma once

#include "support/redist.hpp"

namespace cudaenv::test {

// Made-up releases in the layout that NVIDIA's zips for Windows are known to have.

/// Its programs are `program`'s bytes. Its nvcc.exe has a file beside it that says "nvcc
/// <version>".
Components windows_components(const std::string& version, const std::string& program = "MZ");
Entries windows_cudnn_files(const std::string& version);

}  // namespace cudaenv::test
