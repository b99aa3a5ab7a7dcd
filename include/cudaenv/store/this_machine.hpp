#pragma once

#include "cudaenv/base/variables.hpp"
#include "cudaenv/model/platform.hpp"
#include "cudaenv/model/version.hpp"

namespace cudaenv {

/// This machine's platform, or the one that CUDAENV_PLATFORM names.
const Platform& detect_platform(const Variables& variables);
/// Where the system's own files are looked for: `/`, or CUDAENV_SYSROOT.
Path system_root(const Variables& variables);
/// Whether this is Linux on the processor that the platform's programs are for.
bool is_native_linux(const Platform& platform);
/// As `detect_platform(variables).is_windows()`, but it reads no file and never throws.
bool is_for_windows(const Variables& variables);
/// The folder that a variable such as ProgramFiles names; with CUDAENV_SYSROOT, `usual` below that.
Path windows_folder(const char* variable, const char* usual, const Variables& variables);

bool is_tegra(const Path& system_root);
std::optional<Version> l4t_release(const Path& system_root);
/// The folder below the home that is the root unless another is named.
std::string default_root_name(const Variables& variables);

}  // namespace cudaenv
