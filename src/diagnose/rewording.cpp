#include "cudaenv/diagnose/rewording.hpp"

#include <set>
#include <utility>

#include "cudaenv/base/files.hpp"

namespace cudaenv {
namespace {

constexpr std::ptrdiff_t k_fewest_words = 3;
constexpr std::size_t k_long_message = 5;

/// In lower case, without the small words, and with one word for each group that means the same.
Strings telling_words(std::string_view text) {
  static const std::set<std::string> k_small{
      "a",    "an",  "the",  "this", "that", "your", "any",   "is",  "are",    "was",   "be",
      "been", "has", "have", "do",   "does", "did",  "could", "can", "couldn", "doesn", "isn",
      "wasn", "to",  "of",   "for",  "with", "in",   "on",    "at",  "or",     "from",  "error"};
  static const std::map<std::string, std::string> k_same{
      {"cannot", "not"},        {"unable", "not"},     {"t", "not"},
      {"found", "find"},        {"locate", "find"},    {"located", "find"},
      {"built", "compiled"},    {"build", "compiled"}, {"devices", "device"},
      {"gpus", "gpu"},          {"failure", "failed"}, {"initialise", "initialize"},
      {"pytorch", "torch"},     {"loaded", "load"},    {"libraries", "library"},
      {"supports", "supported"}};
  std::string plain = lowercase(text);
  std::ranges::replace_if(plain, [](char each) { return !is_in_name(each) && each != '+'; }, ' ');
  Strings words;
  for (const std::string& word : split_words(plain)) {
    if (!k_small.contains(word)) {
      words.push_back(k_same.contains(word) ? k_same.at(word) : word);
    }
  }
  return words;
}

/// A message means something else without its negation, its number or its name.
bool may_be_left_out(const std::string& word) {
  return std::ranges::all_of(word, is_letter) && !contains(word, '_') &&
         !matches_any(word, {"no", "not", "without", "cu*", "nv*", "gpu", "torch", "lib*"});
}

/// Whether `line` starts with the words of `message`, in their order.
bool starts_like(std::span<const std::string> line, const Strings& message) {
  bool may_skip = message.size() >= k_long_message;
  std::size_t spare = may_skip ? 2 : 1;

  for (const std::string& word : message) {
    const auto near = line.first(std::min(line.size(), spare + 1));
    if (const auto found = std::ranges::find(near, word); found != near.end()) {
      const auto added = static_cast<std::size_t>(found - near.begin());
      spare -= added;
      line = line.subspan(added + 1);
    } else if (!std::exchange(may_skip, false) || !may_be_left_out(word)) {
      return false;
    }
  }
  return true;
}

bool is_no_number(const std::string& word) { return !is_digit(word.front()); }

struct Wording {
  const KnownError* error;
  Strings words;
};

/// By their first words.
std::multimap<std::string, Wording> read_wordings() {
  std::multimap<std::string, Wording> wordings;
  for (const KnownError& error : known_errors()) {
    for (const std::string& wording : error.wordings) {
      if (const Strings words = telling_words(wording);
          std::ranges::count_if(words, is_no_number) >= k_fewest_words && !contains(wording, '/') &&
          error.weight <= KnownError::Weight::symptom) {
        wordings.emplace(words.front(), Wording{&error, words});
      }
    }
  }
  return wordings;
}

}  // namespace

std::vector<const KnownError*> errors_reworded_in(std::string_view line) {
  static const auto k_wordings = read_wordings();
  const Strings words = telling_words(line);
  std::vector<const KnownError*> errors;
  for (std::size_t at = 0; at < words.size(); ++at) {
    for (auto [each, end] = k_wordings.equal_range(words[at]); each != end; ++each) {
      if (starts_like(std::span(words).subspan(at), each->second.words)) {
        errors.push_back(each->second.error);
      }
    }
  }
  return errors;
}

}  // namespace cudaenv
