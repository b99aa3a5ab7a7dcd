#include "cudaenv/commands/commands.hpp"
#include "cudaenv/commands/output.hpp"
#include "cudaenv/select/programs.hpp"

namespace cudaenv::commands {

void which(const WhichOptions& options, Context& context) {
  try {
    const Path program = locate_program(options.program, context.select_aloud(), context);
    context.console.print(options.json ? Json::object({{"path", program}}).str()
                                       : program.string());
  } catch (const Error& error) {
    // 127 belongs to the commands that run a program.
    throw error.failure() == Failure::no_program ? error.as(Failure::general) : error;
  }
}

}  // namespace cudaenv::commands
