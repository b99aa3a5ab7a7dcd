#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/install/uninstall.hpp"
#include "cudaenv/shell/shims.hpp"

namespace cudaenv::commands {

void rehash(Context& context) {
  recover_from_killed_runs(context);
  const std::size_t count = cudaenv::rehash(context.root, context.own);
  context.console.note(fmt::format("{} shim{} in {}", count, count == 1 ? "" : "s",
                                   context.display(context.root.shims())));
}

}  // namespace cudaenv::commands
