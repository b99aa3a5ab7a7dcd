#include "cudaenv/manage/share/lock.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void lock(const LockOptions& options, Context& context) {
  lock_project(options.platforms, options.source, options.update, context);
}

}  // namespace cudaenv::commands
