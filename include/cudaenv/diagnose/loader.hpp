#pragma once

#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// Finds libraries as the dynamic loader would, and loads none.
class Loader {
 public:
  explicit Loader(const Variables& variables);

  /// A program's RPATH comes before LD_LIBRARY_PATH, and its RUNPATH after it.
  std::optional<Path> resolve(const std::string& soname, const std::vector<Path>& rpath = {},
                              const std::vector<Path>& runpath = {}) const;
  /// The versioned names in reach that start with `prefix`, such as libcudart.so.12.
  Strings sonames(const std::string& prefix) const;

 private:
  std::vector<Path> m_library_path;
  std::vector<Path> m_cached;
  std::vector<Path> m_defaults;
};

/// Why this machine cannot load a shared library of the tree; empty if it can. Only files are read,
/// since cudaenv's own libstdc++ may be newer than the one that other programs get.
std::string why_it_cannot_load(const Path& tree, const Variables& variables);

}  // namespace cudaenv
