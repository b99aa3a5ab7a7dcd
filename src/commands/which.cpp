#include "cudaenv/commands/commands.hpp"
#include "cudaenv/select/programs.hpp"

namespace cudaenv::commands {

void which(const std::string& name, Context& context) {
  try {
    const Path program = locate_program(name, context.select_and_warn(), context);
    context.show({{"path", program}}, native_text(program));
  } catch (const Error& error) {
    // 127 belongs to the commands that run a program.
    throw error.code().exit == Exit::no_program ? error.exiting(Exit::failed) : error;
  }
}

}  // namespace cudaenv::commands
