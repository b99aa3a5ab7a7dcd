#pragma once

#include "cudaenv/base/variables.hpp"
#include "cudaenv/model/system.hpp"

namespace cudaenv {

/// `sh` stands for every POSIX shell; it has no prompt integration of its own.
enum class Shell : std::uint8_t { sh, bash, zsh, fish, tcsh, powershell, cmd };

/// All that differs between shells. What a shell lacks is empty.
struct Dialect {
  std::string_view name;
  /// Text as one word that the shell takes literally.
  std::string (*quote)(std::string_view);

  bool is_for_linux = true;
  bool is_for_windows = false;
  /// tcsh's eval joins the lines.
  std::string_view statement_end = ";\n";
  std::string_view list_separator = " ";
  /// Statements that cannot fail, as formats for a name and a quoted value.
  std::string_view export_variable = "export {}={}";
  std::string_view unset_variable = "unset {}";
  std::string_view set_variable = "{}={}";
  std::string_view set_list = "{}=({})";
  std::string_view print_lines = "printf {} {}";  ///< For printf's format and a list.
  /// A format for code that is not all ASCII.
  std::string_view around_unicode = "{}";
  /// Around an export: formats for a name that set an unexported value aside, and bring it back.
  std::string_view keep_unexported = R"([ -z "${{{0}+x}}" ] || _cudaenv_kept_{0}=${0})";
  std::string_view restore_unexported =
      R"([ -z "${{_cudaenv_kept_{0}+x}}" ] || {0}=$_cudaenv_kept_{0}; unset _cudaenv_kept_{0})";
  std::string_view expansion = "${{{}-}}";  ///< Between double quotes.

  /// The functions and hooks that follow the selection; it may use @SELECTORS@, @SCRIPTS@ and
  /// @PROGRAM@.
  std::string_view integration{};
  std::string_view completion{};
  /// Tells the integration that the shell is up to date, so that the next prompt starts no process.
  std::string_view settling = "_cudaenv_settle;\n";
  /// What loads the integration, as a format for the program, and the files where it belongs.
  std::string_view loading{};
  std::vector<Path> (*startup_files)(const Path& home, const Variables& variables) = nullptr;
  /// Below the home folder: others where it may have belonged once.
  std::string_view other_startup_files{};
  /// An install's activate script: its name, a format for its title, and one for the shim and the
  /// install.
  std::string_view activate_name{};
  std::string_view activate_header =
      "# Source this file to select {} in this shell; `cudaenv_deactivate` undoes it.\n"
      "# Written by cudaenv (schema 1). After moving its folder, run `cudaenv rehash`.\n";
  std::string_view activation{};

  bool is_for_this_system() const { return k_own_system.is_posix ? is_for_linux : is_for_windows; }
};

/// In the order of `Shell`.
std::span<const Dialect> all_dialects();
inline const Dialect& dialect_of(Shell shell) {
  return all_dialects()[static_cast<std::size_t>(shell)];
}
/// The names of the shells of this system that have this part.
Strings shells_with(std::string_view Dialect::* part);

std::optional<Shell> find_shell(std::string_view name);
/// Takes a name or a path, as in $SHELL. Throws a usage error.
Shell parse_shell(std::string_view name);
inline std::string to_string(Shell shell) { return std::string(dialect_of(shell).name); }
inline std::string quote(Shell shell, std::string_view text) {
  return dialect_of(shell).quote(text);
}

/// For a hint: with quotes only where a word needs them.
std::string as_typed(const Strings& command);

Dialect powershell_dialect();
Dialect cmd_dialect();

}  // namespace cudaenv
