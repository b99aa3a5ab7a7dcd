#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cudaenv/base/collections.hpp"

namespace cudaenv {

using Strings = std::vector<std::string>;

/// Keeps empty pieces, so that `join` gives the text back. Empty text has no pieces.
Strings split(std::string_view text, char separator);
Strings split_words(std::string_view text);
/// The words of a list that people type, with blanks or commas between them.
Strings split_list(std::string_view text);
/// The pieces between any of `separators` that are not empty. They point into `text`.
std::vector<std::string_view> split_at_any(std::string_view text, std::string_view separators);
std::string join(const Strings& pieces, std::string_view separator);
/// "a", "a and b", "a, b and c".
std::string enumerate(const Strings& pieces, std::string_view conjunction = "and");

std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
std::string uppercase(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
bool contains_text(std::string_view text, std::string_view part);

/// Removes `prefix` from `text`, and says whether it was there.
bool consume(std::string_view& text, std::string_view prefix);

// For ASCII, whatever the locale. Readers call these for every byte.
constexpr bool is_digit(char each) { return each >= '0' && each <= '9'; }
constexpr char folded(char each) {
  return each >= 'A' && each <= 'Z' ? static_cast<char>(each - 'A' + 'a') : each;
}
constexpr bool is_letter(char each) { return folded(each) >= 'a' && folded(each) <= 'z'; }
/// As in C and the shell.
constexpr bool is_in_name(char each) { return is_letter(each) || is_digit(each) || each == '_'; }

bool is_ascii(std::string_view text);
bool is_sha256(std::string_view text);
std::optional<std::uint64_t> parse_number(std::string_view digits);

/// With `?` for each control character, so that the text stays on one line and moves no cursor.
std::string printable(std::string_view text);
/// Untrusted text made fit for a message: quoted, short and free of control characters.
std::string excerpt(std::string_view text);
/// The one of `known` that `typed` is most likely a slip for.
std::optional<std::string> closest(std::string_view typed, const Strings& known);

std::string format_size(std::uint64_t bytes);
/// Rows of cells in aligned columns.
std::string tabulate(const std::vector<Strings>& rows, const std::string& indent = {});
/// A short digest that tells texts apart. Not for security. It is in cache keys and the names of
/// files, so it is the same on every system and in every release.
std::string fingerprint(std::string_view text);

}  // namespace cudaenv
