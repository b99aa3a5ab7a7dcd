#include "cudaenv/manage/share/ci.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void ci(const CiOptions& options, Context& context) {
  Order order = options.install.read();
  order.keep_installed = true;
  context.console.print(
      options.cache_key
          ? cache_key(order, context)
          : install_for_ci(order, choose_ci_format(options.format, context.variables), context));
}

}  // namespace cudaenv::commands
