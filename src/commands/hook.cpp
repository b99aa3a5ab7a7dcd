#include "cudaenv/manage/switch/hook.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void hook(const std::string& said, Context& context) {
  context.console.emit(update_shell(context.variables, {.said = said}, context));
}

}  // namespace cudaenv::commands
