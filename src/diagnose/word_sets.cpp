#include "cudaenv/diagnose/log_scanner.hpp"
#include "cudaenv/diagnose/log_words.hpp"
#include "cudaenv/diagnose/rewording.hpp"

namespace cudaenv {
namespace {

/// In lower case, with one blank before and after each word.
std::string words_of(std::string_view line) {
  std::string words = " ";
  for (const char each : line) {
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

/// What the holes of `set` take from the line, if it has every part of the set.
std::optional<Facts> facts_by_set(std::string_view set, std::string_view line,
                                  const std::string& words) {
  Facts facts;
  for (const std::string_view part : split_at_any(set, ",")) {
    if (std::string_view name = trim(part); consume(name, "{")) {
      const std::string hole(name.substr(0, name.find('}')));
      for (const std::string_view word : split_at_any(line, " \t'\"`:,;()[]<>=!")) {
        if (const auto value =
                recognise_word(hole, word.substr(0, word.find_last_not_of('.') + 1))) {
          facts.emplace(hole, *value);
        }
      }
      if (!facts.contains(hole)) {
        return std::nullopt;
      }
    } else if (!has_one_of(words, part)) {
      return std::nullopt;
    }
  }
  return facts;
}

}  // namespace

std::vector<LogMatch> matches_by_words(std::string_view text, std::size_t line) {
  constexpr std::size_t k_last_lines = 100;
  constexpr std::size_t k_longest = 1000;
  const Strings lines = split(text, '\n');
  std::vector<LogMatch> matches;
  for (std::size_t index = lines.size() - std::min(lines.size(), k_last_lines);
       index < lines.size(); ++index) {
    const std::string_view each = std::string_view(lines[index]).substr(0, k_longest);
    const std::string words = words_of(each);
    for (const KnownError* error : errors_reworded_in(each)) {
      if (!contains(matches, error, &LogMatch::error)) {
        matches.push_back({error, line + index, {}, Phrase::Strength::shares, true});
      }
    }
    for (const KnownError& error : known_errors()) {
      for (const std::string& set : error.word_sets) {
        if (const auto facts = contains(matches, &error, &LogMatch::error)
                                   ? std::nullopt
                                   : facts_by_set(set, each, words)) {
          const auto strength =
              facts->empty() ? Phrase::Strength::shares : Phrase::Strength::suggests;
          matches.push_back({&error, line + index, *facts, strength, true});
        }
      }
    }
  }
  return matches;
}

}  // namespace cudaenv
