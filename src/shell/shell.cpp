#include "cudaenv/shell/shell.hpp"

#include <array>

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/text.hpp"

namespace cudaenv {
namespace {

constexpr std::array<std::string_view, 5> k_names{"sh", "bash", "zsh", "fish", "tcsh"};

}  // namespace

Shell parse_shell(std::string_view name) {
  name.remove_prefix(name.rfind('/') + 1);
  const auto* const found = std::ranges::find(k_names, name == "csh" ? "tcsh" : name);
  if (found == k_names.end()) {
    throw(name.empty() ? Error("no shell is named, and SHELL is not set")
                       : Error("cudaenv does not know the shell {}", excerpt(name)))
        .with_hint("name one of bash, zsh, fish and tcsh")
        .as(Failure::usage);
  }
  return static_cast<Shell>(found - k_names.begin());
}

std::string to_string(Shell shell) {
  return std::string(k_names.at(static_cast<std::size_t>(shell)));
}

std::string quote(Shell shell, std::string_view text) {
  if (shell == Shell::fish) {
    return "'" + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
  }
  if (shell != Shell::tcsh) {
    return "'" + replace_all(text, "'", "'\\''") + "'";
  }
  if (contains(text, '\n')) {
    throw Error("tcsh cannot be given {}, which holds a line break", excerpt(text))
        .with_hint("take the line break out, or use `cudaenv exec`");
  }
  // Quotes stop neither history substitution nor backslash_quote, so these three stand outside.
  std::string word = "'";
  for (const char character : text) {
    const bool special = character == '\'' || character == '\\' || character == '!';
    word += special ? std::string("'\\") + character + "'" : std::string(1, character);
  }
  return word + "'";
}

}  // namespace cudaenv
