#include "cudaenv/shell/shell.hpp"

namespace cudaenv {

Strings shells_with(std::string_view Dialect::* part) {
  const auto has_it = [&](const Dialect& each) {
    return each.is_for_this_system() && !(each.*part).empty();
  };
  return collect(filtered<Dialect>({all_dialects().begin(), all_dialects().end()}, has_it),
                 [](const Dialect& each) { return std::string(each.name); });
}

std::optional<Shell> find_shell(std::string_view name) {
  const auto dialects = all_dialects();
  const Dialect* found = find_by(dialects,
                                 name == "csh"    ? "tcsh"
                                 : name == "pwsh" ? "powershell"
                                                  : name,
                                 &Dialect::name);
  return found != nullptr ? std::optional(static_cast<Shell>(found - dialects.data()))
                          : std::nullopt;
}

Shell parse_shell(std::string_view name) {
  name.remove_prefix(name.rfind('/') + 1);
  if (const auto shell = find_shell(name)) {
    return *shell;
  }
  throw(name.empty() ? Error(k_usage, "no shell is named, and SHELL is not set")
                     : Error(k_usage, "cudaenv does not know the shell {}", excerpt(name)))
      .with_hint("name one of {}", enumerate(shells_with(&Dialect::integration)));
}

std::string as_typed(const Strings& command) {
  return join(collect(command,
                      [](const std::string& word) {
                        return !word.empty() && !matches_glob(word, "*[!-_./=:,+@%a-zA-Z0-9]*")
                                   ? word
                                   : quote(parse_shell(k_own_system.usual_shell), word);
                      }),
              " ");
}

}  // namespace cudaenv
