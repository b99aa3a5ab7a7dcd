#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {

void add_shell_commands(CommandLine& line) {
  line.start_group("Set up");
  auto& setup = line.add(
      {"setup", "Make your shell load cudaenv when it starts", "cudaenv setup",
       "This adds a few lines to the shell's start-up file. They load the shell integration, which "
       "`cudaenv use` needs and which switches versions when you enter a project."},
      commands::setup);
  line.positional("SHELL", setup.shell,
                  "One of bash, zsh, fish, tcsh and powershell. The default comes from $SHELL");
  line.flag(
      "--undo", setup.undo,
      "Remove the lines that `setup` added. If you name no shell, this applies to every shell");
  line.flag("-n,--dry-run", setup.dry_run, "Show the lines and change nothing");

  auto& init = line.add(
      {"init", "Print the code that loads cudaenv into a shell", "eval \"$(cudaenv init bash)\""},
      commands::init);
  line.positional("SHELL", init.shell,
                  "One of bash, zsh, fish, tcsh and powershell. The default comes from $SHELL");

  auto& completions = line.add({"completions", "Print a shell's tab completions",
                                "cudaenv completions zsh > ~/.zfunc/_cudaenv"},
                               commands::completions);
  line.positional("SHELL", completions.shell,
                  "One of bash, zsh, fish and powershell. The default comes from $SHELL");

  line.start_group("");
  auto& said = line.add({"hook", "Bring the shell up to date; the integration calls this",
                         "cudaenv --shell-code bash hook"},
                        commands::hook);
  line.positional("SAID", said, "The digest of the warnings last shown");
}

}  // namespace cudaenv::cli
