#include "cudaenv/manage/switch/setup.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void setup(const ShellOptions& options, Context& context) {
  if (options.undo) {
    undo_setup(options.shell.empty() ? std::nullopt : std::optional(parse_shell(options.shell)),
               options.dry_run, context);
    return;
  }
  const std::string name = options.name(context.variables);
  if (name.empty() || (k_own_system.is_posix && dialect_of(parse_shell(name)).loading.empty())) {
    throw Error(k_usage, "cannot tell which shell to set up")
        .with_hint("name it: `cudaenv setup bash` (or zsh, fish, tcsh, powershell)");
  }
  set_up_shell(parse_shell(name), options.dry_run, context);
}

}  // namespace cudaenv::commands
