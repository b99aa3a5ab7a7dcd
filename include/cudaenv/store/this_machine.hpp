#pragma once

#include "cudaenv/base/variables.hpp"
#include "cudaenv/model/platform.hpp"

namespace cudaenv {

/// This machine's platform, or the one that CUDAENV_PLATFORM names.
const Platform& detect_platform(const Variables& variables);
/// Where the system's own files are looked for: `/`, or CUDAENV_SYSROOT.
Path system_root(const Variables& variables);
bool is_tegra(const Path& system_root);

}  // namespace cudaenv
