#include "cudaenv/diagnose/log_scanner.hpp"

namespace cudaenv {
namespace {

/// In lower case, with one blank before and after each word.
std::string words_of(std::string_view line) {
  constexpr std::size_t k_longest = 1000;
  std::string words = " ";
  for (const char each : line.substr(0, k_longest)) {
    const char letter = folded(each);
    if (is_in_name(letter) || letter == '/') {
      words += letter;
    } else if (!words.ends_with(' ')) {
      words += ' ';
    }
  }
  return words + " ";
}

bool has_one_of(const std::string& words, std::string_view choices) {
  return std::ranges::any_of(split_at_any(trim(choices), "|"), [&](std::string_view choice) {
    return contains_text(words,
                         replace_all(replace_all(fmt::format(" {} ", choice), " *", ""), "* ", ""));
  });
}

}  // namespace

std::vector<LogMatch> matches_by_words(std::string_view text, std::size_t line) {
  constexpr std::size_t k_last_lines = 100;
  const Strings lines = split(text, '\n');
  std::vector<LogMatch> matches;
  for (std::size_t index = lines.size() - std::min(lines.size(), k_last_lines);
       index < lines.size(); ++index) {
    const std::string words = words_of(lines[index]);
    const auto has_every_part = [&](const std::string& set) {
      return std::ranges::all_of(split_at_any(set, ","),
                                 [&](std::string_view part) { return has_one_of(words, part); });
    };
    for (const KnownError& error : known_errors()) {
      if (!contains(matches, &error, &LogMatch::error) &&
          std::ranges::any_of(error.word_sets, has_every_part)) {
        matches.push_back({&error, line + index, {}, Phrase::Strength::shares, true});
      }
    }
  }
  return matches;
}

}  // namespace cudaenv
