#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/running.hpp"

namespace cudaenv::commands {

void exec(const ExecOptions& options, Context& context) {
  Specs specs;
  for (const auto& [package, request] : options.requests) {
    if (!request.empty()) {
      add_request(specs, Request(require_package(package), request));
    }
  }
  run_under(specs, options.command, context);
}

}  // namespace cudaenv::commands
