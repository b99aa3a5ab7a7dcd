#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/removing.hpp"

namespace cudaenv::commands {

void uninstall(const UninstallOptions& options, Context& context) {
  remove_installs(parse_specs(options.specs), options.force, context);
}

}  // namespace cudaenv::commands
