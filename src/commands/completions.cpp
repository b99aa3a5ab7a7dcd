#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void completions(const ShellOptions& options, Context& context) {
  context.console.print(completion_code(
      parse_shell(options.shell.empty() ? value_of(context.variables, "SHELL") : options.shell)));
}

}  // namespace cudaenv::commands
