#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

RunRequest RunOptions::read(const Context& context) const {
  if (context.json && !install.order.dry_run) {
    throw Error(k_usage,
                "--json works only with --dry-run, because cudaenv does not format the command's "
                "own output")
        .with_hint("add `--dry-run`");
  }
  RunRequest request{install.order, exec.command};
  request.order.specs = exec.specs();
  if (!install.profile.empty()) {
    request.order.components.profile = parse_profile(install.profile);
  }
  request.order.components.include(take_libraries(install.with, request.order.specs));
  return request;
}

void run_quickly(const RunOptions& options, Context& context) {
  if (const auto status = run_if_installed(options.read(context), context)) {
    context.exit_code = *status;
  } else {
    context.hand_over();
  }
}

}  // namespace cudaenv::commands
