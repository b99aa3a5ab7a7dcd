#include "cudaenv/base/text.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <numeric>

namespace cudaenv {
namespace {

// Unlike find_first_of, this calls no function for each character. Every shim splits words.
bool is_blank(char each) { return each == ' ' || each == '\t' || each == '\r' || each == '\n'; }

/// How many letters must be added, dropped, changed or swapped with their neighbour.
std::size_t slips_between(const std::string& from, const std::string& to) {
  std::vector slips(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  std::iota(slips[0].begin(), slips[0].end(), 0);
  for (std::size_t row = 1; row <= from.size(); ++row) {
    slips[row][0] = row;
    for (std::size_t column = 1; column <= to.size(); ++column) {
      std::size_t& best = slips[row][column];
      best = std::min({slips[row - 1][column] + 1, slips[row][column - 1] + 1,
                       slips[row - 1][column - 1] + (from[row - 1] == to[column - 1] ? 0 : 1)});
      if (row > 1 && column > 1 && from[row - 1] == to[column - 2] &&
          from[row - 2] == to[column - 1]) {
        best = std::min(best, slips[row - 2][column - 2] + 1);
      }
    }
  }
  return slips.back().back();
}

/// Turns the alphabet that starts at `from` into the one that starts at `to`.
std::string convert_case(std::string_view text, char from, char to) {
  std::string converted(text);
  for (char& each : converted) {
    each = each >= from && each < from + 26 ? static_cast<char>(each - from + to) : each;
  }
  return converted;
}

}  // namespace

Strings split(std::string_view text, char separator) {
  Strings pieces;
  for (std::size_t start = 0; !text.empty() && start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

Strings split_words(std::string_view text) {
  Strings words;
  words.reserve(text.empty() ? 0 : 4);
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.emplace_back(text.begin(), std::ranges::find_if(text, is_blank));
  }
  return words;
}

std::vector<std::string_view> split_at_any(std::string_view text, std::string_view separators) {
  std::array<bool, 256> separates{};
  for (const char separator : separators) {
    separates[static_cast<unsigned char>(separator)] = true;
  }
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0, at = 0; at <= text.size(); ++at) {
    if (at == text.size() || separates[static_cast<unsigned char>(text[at])]) {
      if (at > start) {
        pieces.push_back(text.substr(start, at - start));
      }
      start = at + 1;
    }
  }
  return pieces;
}

std::string join(const Strings& pieces, std::string_view separator) {
  std::size_t size = 0;
  for (const std::string& piece : pieces) {
    size += piece.size() + separator.size();
  }
  std::string joined;
  joined.reserve(size);
  for (const std::string& piece : pieces) {
    if (&piece != &pieces.front()) {
      joined += separator;
    }
    joined += piece;
  }
  return joined;
}

std::string enumerate(const Strings& pieces, std::string_view conjunction) {
  if (pieces.size() < 2) {
    return join(pieces, "");
  }
  const Strings leading(pieces.begin(), pieces.end() - 1);
  return fmt::format("{} {} {}", join(leading, ", "), conjunction, pieces.back());
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_blank(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::string lowercase(std::string_view text) { return convert_case(text, 'A', 'a'); }

std::string uppercase(std::string_view text) { return convert_case(text, 'a', 'A'); }

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

bool contains_text(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

Strings split_list(std::string_view text) { return split_words(replace_all(text, ",", " ")); }

bool consume(std::string_view& text, std::string_view prefix) {
  const bool present = text.starts_with(prefix);
  text.remove_prefix(present ? prefix.size() : 0);
  return present;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char each) { return each < 0x80; });
}

bool is_sha256(std::string_view text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::optional<std::uint64_t> parse_number(std::string_view digits) {
  std::uint64_t number = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return error == std::errc() && stop == digits.data() + digits.size() ? std::optional(number)
                                                                       : std::nullopt;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    // In UTF-8 the second set of control characters is C2 80 to C2 9F.
    if (shown.ends_with('\xC2') && byte >= 0x80 && byte <= 0x9F) {
      shown.back() = '?';
    } else {
      shown += byte < ' ' || byte == 0x7F ? '?' : character;
    }
  }
  return shown;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t k_limit = 80;
  std::string shown(text.substr(0, k_limit));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return fmt::format("\"{}{}\"", shown, text.size() > k_limit ? "..." : "");
}

std::optional<std::string> closest(std::string_view typed, const Strings& known) {
  const std::string word = lowercase(typed.substr(0, 80));
  std::optional<std::string> best;
  std::size_t fewest = 1 + std::clamp<std::size_t>(word.size() / 3, 1, 3);
  for (const std::string& candidate : known) {
    const std::size_t count = slips_between(word, lowercase(candidate));
    // Between equals, a word that was cut short: cudn is cudnn rather than cuda.
    if (count < fewest || (best && count == fewest && candidate.starts_with(word))) {
      fewest = count;
      best = candidate;
    }
  }
  return best;
}

std::string format_size(std::uint64_t bytes) {
  if (bytes < 1'000'000) {
    return fmt::format("{} kB", (bytes + 999) / 1000);
  }
  if (bytes < 1'000'000'000) {
    return fmt::format("{:.1f} MB", static_cast<double>(bytes) / 1e6);
  }
  return fmt::format("{:.2f} GB", static_cast<double>(bytes) / 1e9);
}

// FNV-1a.
std::string fingerprint(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : text) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  }
  return fmt::format("{:016x}", hash);
}

std::string tabulate(const std::vector<Strings>& rows, const std::string& indent) {
  std::vector<std::size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  Strings lines;
  for (const Strings& row : rows) {
    std::string line = indent;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::size_t gap = widths[column] == 0 ? 0 : 2;
      line += printable(row[column]) + std::string(widths[column] - row[column].size() + gap, ' ');
    }
    lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
  }
  return join(lines, "\n");
}

}  // namespace cudaenv
