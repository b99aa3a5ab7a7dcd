#pragma once

#include "cudaenv/base/variables.hpp"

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

}  // namespace cudaenv
