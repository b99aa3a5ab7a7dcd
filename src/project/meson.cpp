#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_longest_call = 1000;

/// Gives `take` the line and the arguments of each call of a function.
void for_each_call(std::string_view text, std::string_view function, auto take) {
  std::size_t line = 1;
  for (auto at = text.find(function); at != text.npos; at = text.find(function)) {
    line += static_cast<std::size_t>(std::ranges::count(text.substr(0, at), '\n'));
    const std::string_view before = text.substr(0, at);
    const bool is_comment = contains(before.substr(before.rfind('\n') + 1), '#');
    text.remove_prefix(at + function.size());
    // It ends where the next begins, so that nothing is read twice.
    const std::string_view call = text.substr(0, std::min(text.find(function), k_longest_call));
    const auto words = split_at_any(call.substr(0, call.find(')')), " \t\r\n,:'[]");
    if (!is_comment && !words.empty()) {
      take(line, words);
    }
  }
}

bool is_optional_call(TestWords words) {
  const auto required = std::ranges::find(words, "required");
  return words.end() - required > 1 && required[1] != "true";
}

}  // namespace

void read_meson(const Reading& file) {
  const auto link = [&](std::size_t line, std::string_view name, bool is_optional) {
    // The toolkit's own libraries are taken for granted wherever there is a toolkit.
    const bool can_be_lacking = is_optional && find_package(name) != nullptr;
    file.link(line, name,
              can_be_lacking ? Condition{Truth::maybe, std::string(name)} : file.condition);
  };
  for_each_call(file.text, "find_library(", [&](std::size_t line, const auto& words) {
    link(line, words.front(), is_optional_call(words));
  });
  for_each_call(file.text, "dependency(", [&](std::size_t line, const auto& words) {
    const bool is_toolkit = words.front() == "cuda";
    const bool is_optional = is_optional_call(words);
    for (std::string_view word : std::span(words).first(is_toolkit ? words.size() : 1)) {
      if (const Version floor = consume(word, ">=") ? leading_version(word) : Version();
          !floor.empty()) {
        file.claim(line, "CUDA " + floor.str() + " or later", {Claim::at_least, floor.series()});
      }
      link(line, word, is_optional);
    }
  });
}

}  // namespace cudaenv
