#pragma once

#include <set>

#include "cudaenv/install/file_hashes.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {

/// Lists what `tree` holds, over the list of the install at `earlier` that it is about to join.
void write_file_list(const Path& tree, const Path& earlier, FileHashes& hashes);

std::set<std::string> listed_files(const Path& prefix);
/// The listed files that are there with another content. Large ones are told by their size alone.
Strings changed_files(const Path& prefix);

enum class CheckDepth : std::uint8_t { sizes, hashes };

FileCheck check_files(const Path& prefix, CheckDepth depth);

}  // namespace cudaenv
