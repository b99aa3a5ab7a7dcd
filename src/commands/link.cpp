#include "cudaenv/manage/install/link.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void link(const LinkOptions& options, Context& context) {
  adopt_toolkits(options.path, options.force, context);
}

}  // namespace cudaenv::commands
