#pragma once

#include "cudaenv/base/files.hpp"

namespace cudaenv {

/// One line of a "lines of words" file, the format of everything that the shim reads.
struct Line {
  std::size_t number = 0;  ///< Counted from 1.
  std::string key;         ///< The first word, in lower case.
  std::string value;       ///< The rest, with inner blanks kept.

  Strings values() const { return split_words(value); }
};

/// The lines that hold words. `#` starts a comment at the start of a line or after a blank.
std::vector<Line> parse_lines(std::string_view text);

/// The same, where people type them: `key = value`, `key: value` and quotes mean the plain form,
/// and `_` in a key is `-`.
std::vector<Line> parse_settings(std::string_view text);

/// Non-breaking spaces, byte order marks and their like become ordinary spaces.
std::string with_plain_blanks(std::string_view text);
/// Drops every quotation mark, curly ones too.
std::string without_quotes(std::string text);

/// Refuses the value of a `schema` line that this release cannot read.
std::uint64_t require_schema(std::string_view value, std::uint64_t newest = 1);

}  // namespace cudaenv
