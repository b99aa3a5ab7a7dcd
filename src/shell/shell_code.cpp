#include "cudaenv/shell/shell_code.hpp"

#include "cudaenv/base/error.hpp"

namespace cudaenv {
namespace {

// Names come from the undo variable too, which is as untrusted as the rest of the environment.
bool is_identifier(const std::string& name) {
  return !name.empty() && !is_digit(name.front()) &&
         lowercase(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") ==
             std::string::npos;
}

std::string export_statement(Shell shell, const std::string& name, const std::string& value) {
  const std::string word = quote(shell, value);
  switch (shell) {
    case Shell::fish: return fmt::format("set -gx {} {}", name, word);
    case Shell::tcsh: return fmt::format("setenv {} {}", name, word);
    default: return fmt::format("export {}={}", name, word);
  }
}

std::string unset_statement(Shell shell, const std::string& name) {
  switch (shell) {
    case Shell::fish: return fmt::format("set -eg {}; or true", name);
    case Shell::tcsh: return "unsetenv " + name;
    default: return "unset " + name;
  }
}

}  // namespace

void ShellCode::change(const VariableChanges& changes) {
  for (const auto& [name, value] : changes) {
    if (is_identifier(name)) {
      add(value ? export_statement(m_shell, name, *value) : unset_statement(m_shell, name));
    }
  }
}

void ShellCode::set(const std::string& name, const std::string& value) {
  const std::string word = quote(m_shell, value);
  switch (m_shell) {
    case Shell::fish: add(fmt::format("set -g {} {}", name, word)); break;
    case Shell::tcsh: add(fmt::format("set {} = {}", name, word)); break;
    default: add(fmt::format("{}={}", name, word));
  }
}

void ShellCode::set_list(const std::string& name, const Strings& values) {
  Strings quoted;
  for (const std::string& value : values) {
    quoted.push_back(quote(m_shell, value));
  }
  const std::string words = join(quoted, " ");
  switch (m_shell) {
    case Shell::fish: add(fmt::format("set -g {} {}", name, words)); break;
    case Shell::tcsh: add(fmt::format("set {} = ( {} )", name, words)); break;
    default: add(fmt::format("{}=({})", name, words));
  }
}

void ShellCode::print(const std::string& text) {
  Strings lines = split(text, '\n');
  if (text.ends_with('\n')) {
    lines.pop_back();
  }
  for (std::string& line : lines) {
    line = quote(m_shell, line);
  }
  if (!lines.empty()) {
    add(fmt::format("printf {} {}", quote(m_shell, "%s\\n"), join(lines, " ")));
  }
}

// The semicolon is for tcsh, whose eval joins the lines.
void ShellCode::add(const std::string& statement) { m_code += statement + ";\n"; }

std::string render_dotenv(const VariableChanges& changes) {
  std::string text;
  for (const auto& [name, value] : changes) {
    if (!value) {
      continue;
    }
    if (contains(*value, '\n')) {
      throw Error("{} holds a line break, which a dotenv file cannot", name)
          .with_hint("use `--format json`");
    }
    const bool plain = value->find_first_of(" \t\"'`$\\#;&|<>()*?[]{}~!") == std::string::npos;
    const std::string word = plain ? *value : quote(Shell::sh, *value);
    text += fmt::format("{}={}\n", name, word);
  }
  return text;
}

}  // namespace cudaenv
