#include "cudaenv/manage/switch/hook.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void hook(const HookOptions& options, Context& context) {
  context.console.emit(update_shell(context.variables, {.said = options.said}, context));
}

}  // namespace cudaenv::commands
