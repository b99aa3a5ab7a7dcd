#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void update(const std::string& source, Context& context) { update_lists(source, context); }

}  // namespace cudaenv::commands
