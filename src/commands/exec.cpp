#include "cudaenv/base/process.hpp"
#include "cudaenv/commands/switching.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv::commands {

void exec(const ExecOptions& options, Context& context) {
  Specs specs;
  for (const auto& [package, request] : options.requests) {
    if (!request.empty()) {
      add_request(specs, Request(require_package(package), request));
    }
  }
  const Variables variables =
      activate(with_selectors(context.variables, specs), usable_environment(specs, context));
  Strings arguments = options.command;
  const auto program = find_program(arguments.front(), variables);
  if (!program && Version::parse(arguments.front())) {
    throw Error("{} is a version, not a program", arguments.front())
        .with_hint("put `--cuda` before it")
        .as(Failure::usage);
  }
  if (!program) {
    throw Error("there is no program {}", excerpt(arguments.front()))
        .with_hint("check its spelling; a file in this folder is run as ./NAME")
        .as(Failure::no_program);
  }
  arguments.front() = *program;
  replace_process(arguments, variables);
}

}  // namespace cudaenv::commands
