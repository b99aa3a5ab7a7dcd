#pragma once

#include "cudaenv/project/dependencies.hpp"

namespace cudaenv {

/// The lines that one `pip install -r` would read, with those of the files that they name.
class PipList {
 public:
  /// `file` and `statement` are where the line stands.
  void add(const Reading& file, const Statement& statement);
  /// An index holds for every line, so nothing is said before the last.
  void finish() const;

 private:
  struct Entry {
    Reading file;
    std::size_t line;
    PipRequirement requirement;
    bool is_conditional;
  };
  struct Index {
    Reading file;
    std::size_t line;
    std::string build;
    bool is_extra;
  };

  void add_index(const Reading& file, std::size_t line, std::string_view option);
  void include(const Reading& file, std::size_t line, std::string_view name);
  bool is_known(const Reading& file, const std::string& text) const;
  /// Whether there is room for one more line.
  bool remember(const Reading& file, const std::string& text);

  std::vector<Entry> m_entries;
  std::vector<Index> m_indexes;  ///< Those of CUDA's builds.
  std::size_t m_index_count = 0;
  bool m_has_its_own_index = false;
  /// For each file, the lines that have been taken up. Their repeats add nothing.
  std::map<std::string, std::set<std::string>> m_known;
  std::size_t m_known_count = 0;
  std::set<Path> m_included;
};

/// Whether a file's name makes it one choice among others, as requirements-cu118.txt is.
bool is_one_variant(const std::string& path);

}  // namespace cudaenv
