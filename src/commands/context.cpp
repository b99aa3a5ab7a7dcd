#include "cudaenv/commands/context.hpp"

namespace cudaenv::commands {

std::string Context::display(const Path& path) const {
  const std::string home = value_of(variables, "HOME");
  std::string_view rest = path.native();
  return home.size() > 1 && consume(rest, home + "/") ? "~/" + std::string(rest) : path.string();
}

}  // namespace cudaenv::commands
