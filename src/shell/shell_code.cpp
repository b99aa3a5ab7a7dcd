#include "cudaenv/shell/shell_code.hpp"

namespace cudaenv {
namespace {

// Names come from the undo variable too, which is as untrusted as the rest of the environment.
bool is_identifier(const std::string& name) {
  return !name.empty() && !is_digit(name.front()) &&
         lowercase(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") ==
             std::string::npos;
}

/// A word that sh, python-dotenv, npm's dotenv and Compose all read alike. They agree on no escape.
std::string dotenv_word(const std::string& name, const std::string& value) {
  if (value.find_first_of(" \t\"'`$\\#;&|<>()*?[]{}~!") == std::string::npos) {
    return value;
  }
  if (!contains(value, '\'')) {
    return "'" + value + "'";
  }
  if (value.find_first_of("\"`$\\") == std::string::npos) {
    return '"' + value + '"';
  }
  throw Error(
      k_unsupported,
      "{} contains an apostrophe together with \", `, $ or \\, which readers of dotenv files "
      "do not agree on",
      name)
      .with_hint("use `--format json`");
}

}  // namespace

ShellCode::ShellCode(Shell shell) : m_dialect(&dialect_of(shell)) {
  if (!k_own_system.is_posix && !m_dialect->is_for_windows) {
    throw Error(k_unsupported,
                "on Windows, {} uses its own form of PATH, which cudaenv does not write",
                m_dialect->name)
        .with_hint(
            "the shims, `cudaenv exec` and `cudaenv run` work there; or use PowerShell or cmd");
  }
}

std::string ShellCode::str() const {
  return is_ascii(m_code) ? m_code : fmt::format(fmt::runtime(m_dialect->around_unicode), m_code);
}

void ShellCode::change(const VariableChanges& changes) {
  for (const auto& [name, value] : changes) {
    if (is_identifier(name)) {
      add(value ? m_dialect->export_variable : m_dialect->unset_variable, name,
          m_dialect->quote(value.value_or("")));
    }
  }
}

void ShellCode::keep_unexported(const std::string& name) {
  if (is_identifier(name) && !m_dialect->keep_unexported.empty()) {
    add(m_dialect->keep_unexported, name, "");
  }
}

void ShellCode::restore_unexported(const std::string& name) {
  if (is_identifier(name) && !m_dialect->restore_unexported.empty()) {
    add(m_dialect->restore_unexported, name, "");
  }
}

void ShellCode::set(const std::string& name, const std::string& value) {
  add(m_dialect->set_variable, name, m_dialect->quote(value));
}

void ShellCode::set_list(const std::string& name, const Strings& values) {
  add(m_dialect->set_list, name,
      join(collect(values, m_dialect->quote), m_dialect->list_separator));
}

void ShellCode::print(const std::string& text) {
  const Strings lines = split(text, '\n');
  if (!lines.empty()) {
    add(m_dialect->print_lines, m_dialect->quote("%s\\n"),
        join(collect(std::span(lines).first(lines.size() - (lines.back().empty() ? 1 : 0)),
                     m_dialect->quote),
             m_dialect->list_separator));
  }
}

void ShellCode::add(std::string_view format, const std::string& name, const std::string& value) {
  m_code += fmt::format(fmt::runtime(format), name, value).append(m_dialect->statement_end);
}

std::string render_dotenv(const VariableChanges& changes) {
  std::string text;
  for (const auto& [name, value] : changes) {
    if (!value) {
      continue;
    }
    if (contains(*value, '\n')) {
      throw Error(k_unsupported, "{} contains a line break, which a dotenv file cannot hold", name)
          .with_hint("use `--format json`");
    }
    text += fmt::format("{}={}\n", name, dotenv_word(name, *value));
  }
  return text;
}

std::string render_assignments(const VariableChanges& changes) {
  std::string text;
  for (const auto& [name, value] : changes) {
    if (is_identifier(name)) {
      text += fmt::format("{}={}\n", name, printable(value.value_or("")));
    }
  }
  // cmd's loop does not tell how its command has ended.
  return text + "_cudaenv_step=\n";
}

}  // namespace cudaenv
