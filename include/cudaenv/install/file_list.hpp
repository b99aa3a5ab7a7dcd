#pragma once

#include <cstdint>

#include "cudaenv/base/files.hpp"

namespace cudaenv {

// Beside its receipt, `.cudaenv/files` lists each file of an install with its size and sha256.

/// Lists what `tree` holds, over the list of the install at `earlier` that it is about to join.
void write_file_list(const Path& tree, const Path& earlier);

enum class Scrutiny : std::uint8_t { sizes, hashes };

struct FileCheck {
  std::size_t listed = 0;
  Strings faults;  ///< "bin/nvcc is missing".
};

FileCheck check_files(const Path& prefix, Scrutiny scrutiny);

}  // namespace cudaenv
