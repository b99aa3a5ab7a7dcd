#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void run(const RunOptions& options, Context& context) {
  const auto result = install_and_run(options.read(context), context);
  if (const int* status = std::get_if<int>(&result)) {
    context.exit_code = *status;
  } else {
    show_installs(std::get<std::vector<Resolved>>(result), options.install, context);
  }
}

void supply(const SupplyRequest& request, Context& context) { supply_component(request, context); }

}  // namespace cudaenv::commands
