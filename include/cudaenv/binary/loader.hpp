#pragma once

#include "cudaenv/binary/linkage.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// Where a file has the loader look.
struct SearchPaths {
  std::vector<Path> rpath{};  ///< With those of the files that have loaded it.
  std::vector<Path> runpath{};

  bool operator==(const SearchPaths&) const = default;
};

/// `inherited` is the RPATH of the file that loads this one.
SearchPaths search_paths_of(const Path& file, const Linkage& linkage,
                            const std::vector<Path>& inherited = {});

/// Finds libraries as the dynamic loader would, and loads none.
class Loader {
 public:
  /// `origin` is the folder of the program that runs.
  explicit Loader(const Variables& variables, const Path& origin = {});

  /// A program's RPATH comes before LD_LIBRARY_PATH, and its RUNPATH after it.
  std::optional<Path> resolve(const std::string& soname, const SearchPaths& paths = {}) const;
  /// The same, short of the system's own folders.
  std::optional<Path> resolve_on_paths(const std::string& soname, const SearchPaths& paths) const;
  /// The versioned names in reach that start with `prefix`, such as libcudart.so.12.
  Strings sonames(const std::string& prefix) const;

 private:
  const Strings& cached() const;

  Path m_system;
  std::vector<Path> m_library_path;
  mutable std::optional<Strings> m_cached;
};

/// Why this machine cannot load a library or program of the tree; empty if it can. Only files are
/// read, since cudaenv's own libstdc++ may be newer than the one that other programs get.
std::string why_it_cannot_load(const Path& tree, const Variables& variables);

}  // namespace cudaenv
