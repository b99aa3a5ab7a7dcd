#pragma once

#include "cudaenv/install/file_hashes.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {

// Beside its receipt, `.cudaenv/files` lists each file of an install with its size and sha256.

inline constexpr const char* k_file_list = ".cudaenv/files";

/// What the install's own files take together.
std::uint64_t listed_size(const Path& prefix);

/// Lists what `tree` holds, over the list of the install at `earlier` that it is about to join.
void write_file_list(const Path& tree, const Path& earlier, FileHashes& hashes);

enum class Scrutiny : std::uint8_t { sizes, hashes };

FileCheck check_files(const Path& prefix, Scrutiny scrutiny);

}  // namespace cudaenv
