#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {

void add_shell_commands(CommandLine& line) {
  line.start_group("Set up");
  auto& setup =
      line.add({"setup", "Add the integration to your shell's start-up file", "cudaenv setup"},
               commands::setup);
  line.positional("SHELL", setup.shell, "bash, zsh, fish, tcsh or powershell; by default, $SHELL");
  line.flag("--undo", setup.undo, "Remove the lines again; by default, for every shell");
  line.flag("-n,--dry-run", setup.dry_run, "Show the lines and change nothing");

  auto& init =
      line.add({"init", "Print the integration for a shell", "eval \"$(cudaenv init bash)\""},
               commands::init);
  line.positional("SHELL", init.shell, "bash, zsh, fish, tcsh or powershell; by default, $SHELL");

  auto& completions = line.add({"completions", "Print the completions, which init loads too",
                                "cudaenv completions zsh > ~/.zfunc/_cudaenv"},
                               commands::completions);
  line.positional("SHELL", completions.shell, "bash, zsh, fish or powershell; by default, $SHELL");

  line.start_group("");
  auto& said = line.add({"hook", "Bring the shell up to date; the integration calls this",
                         "cudaenv --shell-code bash hook"},
                        commands::hook);
  line.positional("SAID", said, "The digest of the warnings last shown");
}

}  // namespace cudaenv::cli
