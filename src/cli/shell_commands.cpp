#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {
namespace {

using namespace commands;

void bind_init(const Arguments& arguments, ShellOptions& options) {
  arguments.positional("SHELL", options.shell,
                       "bash, zsh, fish, tcsh or powershell; by default, $SHELL");
}

void bind_completions(const Arguments& arguments, ShellOptions& options) {
  arguments.positional("SHELL", options.shell, "bash, zsh, fish or powershell; by default, $SHELL");
}

void bind_setup(const Arguments& arguments, ShellOptions& options) {
  bind_init(arguments, options);
  arguments.flag("--undo", options.undo, "Remove the lines again; by default, for every shell");
  arguments.flag("-n,--dry-run", options.dry_run, "Show the lines and change nothing");
}

void bind_hook(const Arguments& arguments, HookOptions& options) {
  arguments.positional("SAID", options.said, "The digest of the warnings last shown");
}

}  // namespace

void add_shell_commands(CommandLine& line) {
  line.start_group("Set up");
  line.add({"setup", "Add the integration to your shell's start-up file", "cudaenv setup"}, setup,
           bind_setup);
  line.add({"init", "Print the integration for a shell", "eval \"$(cudaenv init bash)\""}, init,
           bind_init);
  line.add({"completions", "Print the completions, which init loads too",
            "cudaenv completions zsh > ~/.zfunc/_cudaenv"},
           completions, bind_completions);
  line.start_group("");
  line.add({"hook", "Bring the shell up to date; the integration calls this",
            "cudaenv --shell-code bash hook"},
           hook, bind_hook);
}

}  // namespace cudaenv::cli
