#include "cudaenv/base/text.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <cctype>
#include <charconv>

namespace cudaenv {
namespace {

constexpr std::string_view k_blanks = " \t\r\n";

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
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.emplace_back(text.substr(0, text.find_first_of(k_blanks)));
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
  const std::size_t first = text.find_first_not_of(k_blanks);
  if (first == std::string_view::npos) {
    return {};
  }
  return text.substr(first, text.find_last_not_of(k_blanks) - first + 1);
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
