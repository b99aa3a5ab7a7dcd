#pragma once

#include "cudaenv/machine/requirement.hpp"
#include "cudaenv/store/python.hpp"

namespace cudaenv {

/// A framework, as far as it is known which one.
struct Framework {
  std::string name;
  Version version{};
  Version cuda{};               ///< What this very wheel was built for.
  std::vector<Bound> bounds{};  ///< What the version has to meet, where none is named.
  bool has_extra = false;       ///< pip brings CUDA's libraries with it, as for `jax[cuda12]`.
  bool is_for_cpu = false;
  bool lacks_gpu_suffix = false;  ///< It is for the CPU, and stands for its twin with `-gpu`.
  Strings companions{};           ///< torchvision and torchaudio, where they have to move with it.
};

/// From a tag such as cu121, cuda102, cuda12x or cuda11.cudnn82.
Version tagged_cuda(std::string_view tag);

/// The CUDA in the text of torch/version.py, and its line. A build for the CPU has only the line.
std::pair<Version, std::size_t> torch_build_in(std::string_view version_py);

/// Empty where it has no torch, or one for the CPU.
Version cuda_of_torch(const Python& python);

/// From the name of a folder such as torch-2.5.1+cu121.dist-info.
std::optional<PipRequirement> distribution_in(const std::string& entry);

/// Read from the names and texts of files; nothing is imported.
std::optional<Framework> installed_framework(const std::string& name, const Situation& situation);

/// What the distribution's name, extras and build say: `cupy-cuda12x` is cupy for CUDA 12.
Framework framework_of(const PipRequirement& requirement);
/// The same for text. Throws a usage error.
Framework parse_framework(const std::string& text);

}  // namespace cudaenv
