#pragma once

#include "cudaenv/project/clues.hpp"

namespace cudaenv {

/// A value in a TOML, YAML or JSON file, whichever library has read it.
struct Node {
  std::string key{};   ///< Empty in a list.
  std::string text{};  ///< Empty for a list or a table.
  std::size_t line = 0;
  std::vector<Node> children{};

  /// An empty node if there is no such key.
  const Node& operator[](std::string_view wanted) const;
  /// Shows `look` this node and all below it.
  void visit(const std::function<void(const Node&)>& look) const;
};

/// The names in a list of extras, of which no package has many.
Strings extras_in(const Node& list);

// These throw an Error with the file and line.
Node parse_toml(const Reading& file);
/// The first document. Only the aliases of single values are expanded, so that a small file stays
/// small.
Node parse_yaml(const Reading& file);
/// With the comments and trailing commas that editors allow.
Node parse_json(const Reading& file);

Error unreadable(const Reading& file, std::size_t line, std::string_view why);
Error nested_too_deeply(const Reading& file, std::size_t line);

}  // namespace cudaenv
