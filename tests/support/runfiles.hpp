#pragma once

// Reconstructions of NVIDIA's runfiles, with the traps that packagers have met in the real ones.

#include <string>

#include "cudaenv/base/text.hpp"
#include "support/archives.hpp"

namespace cudaenv::test {

/// A makeself file around tar streams. If it is ever run, it creates ~/ran.
std::string makeself(const Strings& parts, bool with_skip_variable = false);

/// The runfile of a made-up toolkit, in the form of its era. Its nvcc prints "nvcc <version>".
std::string toolkit_runfile(const std::string& version, bool cublas_in_toolkit_too = false);

/// A flat toolkit root, as up to 10.0.
Entries flat_toolkit(const std::string& version);

/// cuBLAS, flat, with links to a file of this version that holds the version.
Entries cublas_files(const std::string& version);

}  // namespace cudaenv::test
