#pragma once

#include <string_view>

#include "cudaenv/base/files.hpp"
#include "cudaenv/machine/machine.hpp"

namespace cudaenv {

/// What the kernel's files below `system_root` say. It starts no process and wakes no GPU, so a
/// prompt may call it.
Machine probe_kernel(const Path& system_root);

/// The version in the text of /proc/driver/nvidia/version.
std::optional<Version> parse_driver_banner(std::string_view text);

}  // namespace cudaenv
