#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/installing.hpp"

namespace cudaenv::commands {

void link(const LinkOptions& options, Context& context) {
  adopt_toolkits(options.path, options.force, context);
}

}  // namespace cudaenv::commands
