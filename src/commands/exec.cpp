#include "cudaenv/manage/run/exec.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

Specs ExecOptions::specs() const {
  Specs specs;
  for (const auto& [package, request] : requests) {
    if (!request.empty()) {
      add_request(specs, Request(require_package(package), request));
    }
  }
  return specs;
}

void exec(const ExecOptions& options, Context& context) {
  run_under(options.specs(), options.command, context);
}

}  // namespace cudaenv::commands
