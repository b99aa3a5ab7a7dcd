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

  void include(const Reading& file, std::size_t line, std::string_view name);

  std::vector<Entry> m_entries;
  std::vector<Index> m_indexes;
  std::set<Path> m_included;
};

/// Whether a file's name makes it one choice among others, as requirements-cu118.txt is.
bool is_one_variant(const std::string& path);

}  // namespace cudaenv
