#pragma once

#include "cudaenv/catalog/known_releases.hpp"

namespace cudaenv {

/// A folder that holds a part of a toolkit.
struct ToolkitFolder {
  Path path;
  bool shared = false;  ///< It holds other software too, so only CUDA's names are taken from it.
};

enum class Packager : std::uint8_t { nvidia, conda, debian };

/// A toolkit that cudaenv did not install, however its files are spread.
struct ForeignToolkit {
  ToolkitFolder home;
  std::vector<ToolkitFolder> programs;  ///< In each list, an earlier folder wins.
  std::vector<ToolkitFolder> headers;
  std::vector<ToolkitFolder> libraries;
  Packager packager = Packager::nvidia;
};

/// The toolkit whose root, `bin` folder or nvcc is `path`.
std::optional<ForeignToolkit> examine_toolkit(const Path& path, const Variables& variables);

/// The toolkits in the usual places, the active conda environment, CUDA_HOME and PATH, each once.
/// `variables` are the user's own, with no selection applied.
std::vector<ForeignToolkit> discover_toolkits(const Variables& variables);

/// With `ask_nvcc`, the compiler is run where the files tell only the series.
std::optional<Version> foreign_release(const ForeignToolkit& toolkit, const KnownReleases& known,
                                       const Variables& variables, bool ask_nvcc);

}  // namespace cudaenv
