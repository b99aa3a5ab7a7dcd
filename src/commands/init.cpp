#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/switch/setup.hpp"

namespace cudaenv::commands {

void init(const ShellOptions& options, Context& context) {
  context.shell = parse_shell(options.name(context.variables));
  context.console.emit(start_shell(context));
}

}  // namespace cudaenv::commands
