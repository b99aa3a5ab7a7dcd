#pragma once

#include "cudaenv/shell/shell.hpp"

namespace cudaenv {

/// Statements for a shell to evaluate. Every value stays text, and none of them can fail.
class ShellCode {
 public:
  /// Throws for a shell that cannot take this system's paths.
  explicit ShellCode(Shell shell);

  void change(const VariableChanges& changes);
  /// Before a name is exported, and after it is unset: the shell may have had it as its own.
  void keep_unexported(const std::string& name);
  void restore_unexported(const std::string& name);
  /// Variables of the shell itself, not exported.
  void set(const std::string& name, const std::string& value);
  void set_list(const std::string& name, const Strings& values);
  void print(const std::string& text);
  /// Adds code as it is.
  void append(std::string_view code) { m_code += code; }

  std::string str() const;

 private:
  void add(std::string_view format, const std::string& name, const std::string& value);

  const Dialect* m_dialect;
  std::string m_code;
};

/// `NAME=value` lines as editors and `docker compose` read them. Unset variables are left out.
std::string render_dotenv(const VariableChanges& changes);

/// The same with no quotes, and no value for a variable that goes, as cmd's `set` takes them.
std::string render_assignments(const VariableChanges& changes);

}  // namespace cudaenv
