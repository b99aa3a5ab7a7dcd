#pragma once

#include "cudaenv/base/files.hpp"
#include "cudaenv/model/code_target.hpp"

namespace cudaenv {

struct Binary {
  std::set<CodeTarget> machine_code;
  std::set<CodeTarget> ptx;
  Version newest_ptx;  ///< The highest version of the PTX language in it.
  Strings needed;
  Strings rpath;
  Strings runpath;
  Strings runtime_versions;  ///< Of glibc and libstdc++, that it needs or has: GLIBCXX_3.4.30.
};

/// Reads an ELF file, a static library, a cubin or a fat binary by its headers alone, so neither
/// size nor compression matters. Throws for anything else, and for what is cut off.
Binary parse_binary(std::string_view bytes);
Binary read_binary(const Path& file);

}  // namespace cudaenv
