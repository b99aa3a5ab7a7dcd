#include "cudaenv/commands/context.hpp"

namespace cudaenv::commands {

void Context::warn_of(const std::vector<Error>& warnings) const {
  for (const Error& warning : warnings) {
    console.warn(warning);
  }
}

Selection Context::select_aloud(const Specs& overrides) const {
  Selection selection = select(*this, overrides);
  warn_of(selection.ignored);
  return selection;
}

std::string Context::display(const Path& path) const {
  const std::string home = value_of(variables, "HOME");
  std::string_view rest = path.native();
  return home.size() > 1 && consume(rest, home + "/") ? "~/" + std::string(rest) : path.string();
}

}  // namespace cudaenv::commands
