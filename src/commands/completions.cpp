#include "cudaenv/commands/commands.hpp"
#include "cudaenv/shell/integration.hpp"

namespace cudaenv::commands {

void completions(const ShellOptions& options, Context& context) {
  context.console.print(completion_code(parse_shell(options.name(context.variables))));
}

}  // namespace cudaenv::commands
