#pragma once

#include "cudaenv/base/files.hpp"

namespace cudaenv {

inline constexpr std::size_t k_typed_file_limit = std::size_t{64} * 1024;

/// The text, in UTF-8, of a small file that people edit; nothing if it does not exist. What is too
/// large, is not text or holds an unfinished merge is refused, with its file and line.
std::optional<std::string> read_typed_file(const Path& file,
                                           std::size_t limit = k_typed_file_limit);

/// The same for bytes that have been read already.
std::string decode_typed_file(std::string bytes, const Path& file,
                              std::size_t limit = k_typed_file_limit);

// Its two steps, for files that may be larger, or may underline with equals signs.
std::string decode_text(std::string bytes, const Path& file);
void refuse_merge_markers(std::string_view text, const Path& file);

/// "FILE:LINE" for a place in the file's text.
std::string place_in(const Path& file, std::string_view text, std::size_t offset);

/// Such a file's lines, to change and write back with the line ends that it had.
struct TypedLines {
  explicit TypedLines(const Path& file);
  std::string text() const { return lines.empty() ? "" : join(lines, line_end) + line_end; }

  Strings lines;
  std::string line_end = "\n";
};

/// The comment that ends a line, with the blanks before it.
std::string trailing_comment(const std::string& line);

}  // namespace cudaenv
