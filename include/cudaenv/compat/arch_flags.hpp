#pragma once

#include "cudaenv/compat/rules.hpp"

namespace cudaenv {

/// How to tell each build system to compile for some GPUs: machine code for each that the toolkit
/// knows, and the newest target's PTX for later ones.
struct ArchFlags {
  std::string nvcc;
  std::string cmake;
  std::string torch;
};

/// The best target of the toolkit for a GPU, be it only for JIT. Nothing if it has dropped the GPU.
std::optional<Version> target_for(const Version& capability, const Version& cuda,
                                  const Matrix& matrix);

ArchFlags arch_flags(std::vector<Version> targets);

}  // namespace cudaenv
