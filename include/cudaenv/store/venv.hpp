#pragma once

#include "cudaenv/store/root.hpp"

namespace cudaenv {

struct Venv {
  Path prefix;
  bool is_active = false;  ///< Otherwise it may have come with a stranger's project.
  std::vector<Path> site_packages{};
};

/// The Python environment at `prefix`, if it is one.
std::optional<Venv> venv_at(const Path& prefix);

/// A `.venv` or `venv` in the working folder or above it, as far as the top of its project.
std::optional<Venv> projects_venv(const Path& directory);
/// The active venv; else the project's; else the active conda environment.
std::optional<Venv> find_venv(const Situation& situation);
std::vector<Path> site_packages(const Situation& situation);

/// Those of NVIDIA's wheels that are not below `nvidia`.
inline constexpr std::array k_wheel_folders{"cutensor", "cuquantum", "cusparselt", "tensorrt_libs"};
/// The folders in which NVIDIA's wheels keep an `include` and a `lib`, or only libraries.
std::vector<Path> wheel_folders(const Path& site_packages);
Path libraries_of_wheel(const Path& folder);
/// From the name of its wheel's folder, such as nvidia_cudnn_cu12-9.1.0.70.dist-info.
std::optional<InstallName> find_wheel(const Package& library, const Path& site_packages);
/// The same, in the Python environment that holds `file`, if one does.
std::optional<Version> version_of_wheel_with(const Package& library, const Path& file);

}  // namespace cudaenv
