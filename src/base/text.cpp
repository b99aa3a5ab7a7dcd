#include "cudaenv/base/text.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <cctype>
#include <charconv>
#include <numeric>

namespace cudaenv {
namespace {

bool is_blank(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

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

std::string convert_case(std::string_view text, int (*convert)(int)) {
  std::string converted(text);
  for (char& character : converted) {
    character = static_cast<char>(convert(static_cast<unsigned char>(character)));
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
  for (auto start = text.begin();
       (start = std::find_if_not(start, text.end(), is_blank)) != text.end();) {
    const auto end = std::find_if(start, text.end(), is_blank);
    words.emplace_back(start, end);
    start = end;
  }
  return words;
}

std::string join(const Strings& pieces, std::string_view separator) {
  std::string joined;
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

std::string lowercase(std::string_view text) { return convert_case(text, ::tolower); }

std::string uppercase(std::string_view text) { return convert_case(text, ::toupper); }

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

bool matches_glob(const std::string& text, const std::string& pattern) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool consume(std::string_view& text, std::string_view prefix) {
  const bool present = text.starts_with(prefix);
  if (present) {
    text.remove_prefix(prefix.size());
  }
  return present;
}

bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool is_sha256(std::string_view text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::optional<std::uint64_t> parse_number(std::string_view digits) {
  std::uint64_t number = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc() || stop != digits.data() + digits.size()) {
    return std::nullopt;
  }
  return number;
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

std::string fingerprint(std::string_view text) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(text));
}

}  // namespace cudaenv
