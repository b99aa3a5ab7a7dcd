#pragma once

#include "cudaenv/base/files.hpp"

namespace cudaenv {

/// Leads each line of the report; a stub library prints a banner of its own.
inline constexpr const char* k_nvml_mark = "cudaenv-nvml";

/// Loads NVML and asks it about the driver and the GPUs. That can hang, so only a child process
/// calls this. The lines are `status N`, `driver V`, `cuda V` and `gpu CAPABILITY|- NAME`.
std::string nvml_report(const Path& library);

}  // namespace cudaenv
