#pragma once

#include "cudaenv/base/variables.hpp"
#include "cudaenv/machine/machine.hpp"

namespace cudaenv {

/// The driver's nvml.dll. It is never looked for on PATH or in the working folder.
std::optional<Path> find_nvml_dll(const Variables& variables);
/// Asks vswhere for Visual Studio's toolsets. In a developer prompt, that prompt's is the one in
/// use.
void add_visual_studio(Machine& machine, const Variables& variables);

}  // namespace cudaenv
