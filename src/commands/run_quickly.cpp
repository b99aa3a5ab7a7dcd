#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/readiness.hpp"

namespace cudaenv::commands {

Errand RunOptions::read() const {
  if (install.json && !install.order.dry_run) {
    throw Error(k_usage, "--json is for the plan; the command's output is its own")
        .with_hint("add `--dry-run`");
  }
  Errand errand{install.order, exec.command};
  errand.order.specs = exec.specs();
  if (!install.profile.empty()) {
    errand.order.components.profile = parse_profile(install.profile);
  }
  errand.order.components.include(take_libraries(install.with, errand.order.specs));
  return errand;
}

void run_quickly(const RunOptions& options, Context& context) {
  if (const auto status = launch_if_ready(options.read(), context)) {
    context.exit_code = *status;
  } else {
    context.hand_over();
  }
}

}  // namespace cudaenv::commands
