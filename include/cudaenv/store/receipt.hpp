#pragma once

#include "cudaenv/model/plan.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// Writes `.cudaenv/receipt.json` in one step. It holds file names and hashes, never an address.
void write_receipt(const Path& tree, const Plan& plan);

/// Throws if the receipt is missing, damaged or from a later cudaenv.
Plan read_receipt(const Install& install);

/// The receipts of a package's installs that can be read.
std::vector<Plan> read_receipts(const Root& root, const Package& package);

/// Beside the receipt: each file of an install, with its size and sha256.
inline constexpr const char* k_file_list = ".cudaenv/files";
/// What the install's own files take together.
std::uint64_t listed_size(const Path& prefix);

/// The versions that a toolkit's `version.json` states, by component; none if it has no such file.
std::map<std::string, Version> read_version_file(const Path& tree);

/// The `version.json` that CMake and others read, in NVIDIA's form.
void write_version_file(const Path& tree, const Plan& plan);

/// An install's files, held against the list that was made when they arrived.
struct FileCheck {
  std::size_t listed = 0;
  Strings faults;  ///< "bin/nvcc is missing".
};

}  // namespace cudaenv
