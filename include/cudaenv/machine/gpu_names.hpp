#pragma once

#include "cudaenv/machine/machine.hpp"

namespace cudaenv {

/// The GPU that a person means by "GTX 1070", "a100-sxm4", "GP104 [GeForce GTX 1070]", "6.1" or
/// "sm_61". An unknown name has no capability. One that spans generations throws a question.
Gpu identify_gpu(const std::string& text);

/// The same for a name that a driver gave, where nobody can be asked: ambiguous is unknown.
Gpu gpu_as_reported(const std::string& name);

/// `device` is four hexadecimal digits in lower case. Nothing for an id that data/gpus.json lacks.
std::optional<Gpu> gpu_with_pci_id(const std::string& device);

/// Whether it is a data-centre model; nothing where that cannot be told.
std::optional<bool> is_data_centre_gpu(const Gpu& gpu);

}  // namespace cudaenv
