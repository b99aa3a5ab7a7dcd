#pragma once

#include <chrono>
#include <mutex>

#include "cudaenv/base/reporter.hpp"
#include "cudaenv/shell/shell_code.hpp"

namespace cudaenv::commands {

enum class Verbosity : std::uint8_t { quiet, normal, verbose };

/// Data goes to stdout and all else to stderr.
class Console final : public Reporter {
 public:
  explicit Console(const Variables& variables);

  void set_verbosity(Verbosity verbosity) { m_verbosity = verbosity; }
  /// From now on stdout is evaluated by this shell, so data is printed as code that prints it.
  void speak_to(Shell shell) { m_shell = shell; }
  const std::optional<Shell>& shell() const { return m_shell; }

  /// Whether a failure is also printed as JSON, where nothing else has been.
  void answer_in_json(bool is_wanted) { m_owes_json = is_wanted; }

  /// The columns that text on stdout should keep to.
  static std::size_t width();
  /// Adds a line break if the text lacks one.
  void print(const std::string& data);
  /// Prints code for the shell as it is.
  void emit(const std::string& code);
  void fail(const Error& error);
  /// Whether there is somebody to `confirm`.
  static bool can_ask();
  bool confirm(const std::string& question);

  void detail(const std::string& message) override;
  void note(const std::string& message) override;
  void warn(const Error& warning) override;
  void progress(const std::string& item, std::uint64_t done,
                std::optional<std::uint64_t> total) override;
  void finished(const std::string& item) override;

 private:
  std::string labelled(const char* label, const char* colour, const Error& error) const;
  void say(Verbosity from, const std::string& message);
  void erase_bars();

  Verbosity m_verbosity = Verbosity::normal;
  std::optional<Shell> m_shell;
  bool m_owes_json = false;
  bool m_terminal;
  bool m_colour;
  std::mutex m_mutex;
  std::map<std::string, std::string> m_bars;
  std::size_t m_bars_on_screen = 0;
  std::chrono::steady_clock::time_point m_last_drawn;
};

}  // namespace cudaenv::commands
