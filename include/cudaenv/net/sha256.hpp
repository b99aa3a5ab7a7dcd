#pragma once

#include "cudaenv/base/files.hpp"
#include "cudaenv/base/os/sha256.hpp"

namespace cudaenv {

std::string sha256_of_file(const Path& path);

}  // namespace cudaenv
