#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/report/list.hpp"

namespace cudaenv::commands {

void update(const UpdateOptions& options, Context& context) {
  update_lists(options.source, context);
}

}  // namespace cudaenv::commands
