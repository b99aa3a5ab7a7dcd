#include "cudaenv/shell/startup_files.hpp"

#include <fmt/core.h>

#include "cudaenv/base/lines.hpp"
#include "cudaenv/select/root.hpp"
#include "cudaenv/shell/shell_code.hpp"

namespace cudaenv {
namespace {

constexpr std::string_view k_opening = "# >>> cudaenv >>>\n";
constexpr std::string_view k_closing = "# <<< cudaenv <<<\n";

/// Whether any line, comments aside, fits `pattern`.
bool has_code(const std::string& content, const std::string& pattern) {
  return std::ranges::any_of(parse_lines(content), [&](const Line& line) {
    return matches_glob(line.key + " " + line.value, pattern);
  });
}

// A login shell reads only the first of three files, and .bashrc only if that one says so.
std::vector<Path> bash_files(const Path& home) {
  const Path interactive = home / ".bashrc";
  for (const char* name : {".bash_profile", ".bash_login", ".profile"}) {
    if (const auto content = read_file(home / name)) {
      return has_code(*content, "*/.bashrc*") ? std::vector{interactive}
                                              : std::vector{interactive, home / name};
    }
  }
  return {interactive, home / ".profile"};
}

Path folder_from(const Variables& variables, const char* name, const Path& fallback) {
  const std::string value = value_of(variables, name);
  return value.empty() ? fallback : Path(value);
}

std::string loading_code(Shell shell, const std::string& program) {
  switch (shell) {
    case Shell::fish:
      return fmt::format("if test -x {0}\n    {0} init fish | source\nend\n", program);
    case Shell::tcsh:
      return fmt::format(
          "set _cudaenv_program = {}\n"
          "alias _cudaenv_init '$_cudaenv_program:q init tcsh'\n"
          "if ( $?prompt && -x $_cudaenv_program:q ) then\n  eval \"`_cudaenv_init`\"\nendif\n",
          program);
    case Shell::zsh:
      return fmt::format("if [ -x {0} ]; then\n  eval \"$({0} init zsh)\"\nfi\n", program);
    default:
      // .profile is read by other shells too.
      return fmt::format(
          "if [ -n \"${{BASH_VERSION-}}\" ] && [ -x {0} ]; then\n  eval \"$({0} init bash)\"\nfi\n",
          program);
  }
}

}  // namespace

std::vector<Path> startup_files(Shell shell, const Variables& variables) {
  const Path home = home_directory(variables);
  switch (shell) {
    case Shell::zsh: return {folder_from(variables, "ZDOTDIR", home) / ".zshrc"};
    case Shell::fish:
      return {folder_from(variables, "XDG_CONFIG_HOME", home / ".config") / "fish/config.fish"};
    case Shell::tcsh:
      // A new .tcshrc would hide an existing .cshrc.
      return {home /
              (!is_file(home / ".tcshrc") && is_file(home / ".cshrc") ? ".cshrc" : ".tcshrc")};
    default: return bash_files(home);
  }
}

std::string startup_block(Shell shell, const Path& program, const std::optional<Path>& root) {
  ShellCode code(shell);
  if (root) {
    code.change({{"CUDAENV_ROOT", root->string()}});
  }
  code.append(loading_code(shell, quote(shell, program.string())));
  return fmt::format("{}{}{}", k_opening, code.str(), k_closing);
}

std::string with_startup_block(const std::string& content, const std::string& block) {
  const std::size_t end = content.find(k_closing);
  const std::size_t start = content.rfind(k_opening, end);
  if (start != std::string::npos && end != std::string::npos) {
    return content.substr(0, start) + block + content.substr(end + k_closing.size());
  }
  if (has_code(content, "*cudaenv init *") || has_code(content, "*cudaenv[\"'] init *")) {
    return content;
  }
  if (content.empty()) {
    return block;
  }
  return content + (content.ends_with('\n') ? "\n" : "\n\n") + block;
}

}  // namespace cudaenv
