#pragma once

#include "cudaenv/binary/linkage.hpp"
#include "cudaenv/model/code_target.hpp"

namespace cudaenv {

struct Binary : Linkage {
  std::set<CodeTarget> machine_code;
  std::set<CodeTarget> ptx;
  Version newest_ptx;  ///< The highest version of the PTX language in it.
};

/// Reads an ELF file, a static library, a cubin or a fat binary by its headers alone, so neither
/// size nor compression matters. Throws for anything else, and for what is cut off.
Binary parse_binary(std::string_view bytes);
Binary read_binary(const Path& file);

}  // namespace cudaenv
