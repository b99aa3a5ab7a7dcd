#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/locking.hpp"

namespace cudaenv::commands {

void lock(const LockOptions& options, Context& context) {
  lock_project(options.platforms, options.source, options.update, context);
}

}  // namespace cudaenv::commands
