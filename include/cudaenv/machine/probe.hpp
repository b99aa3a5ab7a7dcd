#pragma once

#include "cudaenv/base/reporter.hpp"
#include "cudaenv/machine/machine.hpp"
#include "cudaenv/select/selection.hpp"

namespace cudaenv {

/// All that can be learnt of this machine. Where the kernel's files do not suffice it asks NVML,
/// through `own_program`, or else nvidia-smi, each in a child process with a time limit. Not for
/// shims and prompts.
Machine probe_machine(const Situation& situation, const Path& own_program, Reporter& reporter);

}  // namespace cudaenv
