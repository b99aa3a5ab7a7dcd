#pragma once

#include <string>

#include "cudaenv/base/files.hpp"
#include "cudaenv/base/variables.hpp"

namespace cudaenv {

/// A kind of machine, under the names that each party gives it.
struct Platform {
  std::string name;          ///< In NVIDIA's manifests: linux-x86_64.
  std::string target;        ///< The folder under targets/: x86_64-linux.
  std::string conda_subdir;  ///< Empty where conda-forge has no CUDA for it.

  bool is_x86_64() const { return name == "linux-x86_64"; }
};

/// This machine's platform, or the one that CUDAENV_PLATFORM names.
Platform detect_platform(const Variables& variables);

/// Where the system's own files are looked for: `/`, or CUDAENV_SYSROOT.
Path system_root(const Variables& variables);

bool is_tegra(const Path& system_root);

}  // namespace cudaenv
