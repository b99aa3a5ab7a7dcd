#pragma once

#include "cudaenv/base/reporter.hpp"
#include "cudaenv/machine/machine.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// All that can be learnt of this machine. Where the kernel's files do not suffice it asks NVML,
/// through `own_program`, or else nvidia-smi, each in a child process with a time limit. Not for
/// shims and prompts. `variables` are the user's own, with no selection applied.
Machine probe_machine(const Root& root, const Variables& variables, const Path& own_program,
                      Reporter& reporter);

/// The compilers that the user has named or installed, which go with them to any machine.
void add_users_compilers(Machine& machine, const Root& root, const Variables& variables);

/// What the kernel's files, PCI ids and the names of the driver's libraries say. It starts no
/// process and wakes no GPU, so a prompt may call it.
Machine probe_kernel(const Variables& variables);

/// Whether a program that is started with these variables would find a GPU. It takes a few calls.
bool shows_a_gpu(const Variables& variables);

/// Text that changes when this machine's driver or kinds of GPU do. It takes a few calls.
std::string mark_of_gpus(const Variables& variables);

/// The real file that the loader would take for one of the driver's libraries.
std::optional<Path> find_driver_library(const std::string& soname, const Variables& variables);

/// The version in the text of /proc/driver/nvidia/version.
std::optional<Version> parse_driver_banner(std::string_view text);

/// Leads each line of the report; a stub library prints a banner of its own.
inline constexpr const char* k_nvml_mark = "cudaenv-nvml";

/// Loads NVML and asks it about the driver and the GPUs. That can hang, so only a child process
/// calls this. The lines are `status N`, `driver V`, `cuda V` and `gpu CAPABILITY|- NAME`.
std::string nvml_report(const Path& library);

/// The driver's nvml.dll. It is never looked for on PATH or in the working folder.
std::optional<Path> find_nvml_dll(const Variables& variables);
/// Asks vswhere for Visual Studio's toolsets. In a developer prompt, that prompt's is the one in
/// use.
void add_visual_studio(Machine& machine, const Variables& variables);

}  // namespace cudaenv
