#pragma once

#include "cudaenv/cli/command_info.hpp"
#include "cudaenv/commands/commands.hpp"

namespace CLI {
class App;
}

namespace cudaenv::cli {

std::string own_version();

/// The only user of CLI11, which takes twenty seconds to compile.
class CommandLine {
 public:
  using Action = std::function<void(commands::Context&)>;

  CommandLine();
  ~CommandLine();

  /// The heading in --help for the commands added next. An empty one hides them.
  void start_group(const std::string& heading) { m_group = heading; }

  void add(const Description& description, Action action);
  /// Returns the options that `run` will get, for the calls below to bind.
  template <typename Options>
  Options& add(const Description& description, void (*run)(const Options&, commands::Context&)) {
    auto options = std::make_shared<Options>();
    add(description, [options, run](commands::Context& context) { run(*options, context); });
    return *options;
  }

  // Each of these is for the command that was added last. The names are in CLI11's notation.
  void alias(const std::string& name);
  void flag(const std::string& names, bool& field, const std::string& help);
  void json() { flag("--json", m_json, "Print the result as JSON"); }
  void option(const std::string& names, const std::string& placeholder, std::string& field,
              const std::string& help);
  /// An option that may be repeated. With `greedy` it also takes the words that follow.
  void option(const std::string& names, const std::string& placeholder, Strings& field,
              const std::string& help, bool greedy = false);
  void positional(const std::string& name, std::string& field, const std::string& help,
                  bool required = false);
  void positional(const std::string& name, Strings& field, const std::string& help,
                  bool required = false);
  /// Another program's command line: all after `--`, or from the first word that is no option.
  void command_words(Strings& field);
  void words_after_dashes(Strings& field);

  const Commands& commands() const { return m_commands; }
  const CommandInfo* command_for(const Strings& words) const;
  /// The command to run; none where help or the version has been printed. Throws a usage error.
  Action parse(const Strings& words, commands::Console& console);
  bool wants_json() const { return m_json; }

 private:
  void bind_verbosity(CLI::App& command);

  std::unique_ptr<CLI::App> m_app;
  CLI::App* m_command = nullptr;
  Commands m_commands;
  std::string m_group;
  Strings m_after_dashes;  ///< The `--` and all after it, until a command takes them.
  Action m_chosen;
  bool m_json = false;
  bool m_quiet = false;
  bool m_verbose = false;
};

// Bindings that several groups share.
void bind_source(CommandLine& line, std::string& source);
/// The arguments that say what to install.
void bind_order(CommandLine& line, commands::InstallOptions& options);
void bind_exec(CommandLine& line, commands::ExecOptions& options);
void bind_machine(CommandLine& line, MachineOptions& options);

// Each program has its own `run` and `local`.
void add_run_command(CommandLine& line,
                     void (*run)(const commands::RunOptions&, commands::Context&));
void add_switch_commands(CommandLine& line,
                         void (*local)(const commands::LocalOptions&, commands::Context&));
void add_install_commands(CommandLine& line);
void add_maintain_commands(CommandLine& line);
void add_check_commands(CommandLine& line);
void add_diagnose_commands(CommandLine& line);
void add_team_commands(CommandLine& line);
void add_shell_commands(CommandLine& line);
void add_self_commands(CommandLine& line);

/// `--profile` and `--with`, for the commands that install and for `local`.
void bind_components(CommandLine& line, auto& options) {
  line.option(
      "--profile", "PROFILE", options.profile,
      "How much of the toolkit to get: minimal (compiler and runtime), default (adds the math "
      "libraries and tools), full (everything) or runtime (shared libraries, no compiler)");
  line.option("--with", "NAMES", options.with,
              "Add these components, separated by commas, as in `cublas,nvrtc`");
}

}  // namespace cudaenv::cli
