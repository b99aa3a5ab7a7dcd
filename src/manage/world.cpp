#include "cudaenv/manage/world.hpp"

namespace cudaenv {

void World::warn_of(const std::vector<Error>& warnings) const {
  for (const Error& warning : warnings) {
    reporter.warn(warning);
  }
}

Selection World::select_and_warn(const Specs& overrides) const {
  Selection selection = select(*this, overrides);
  warn_of(selection.ignored);
  return selection;
}

File open_or_prompt(const std::string& name, const char* what, const World& world) {
  if (name == "-" && input_is_typed()) {
    world.reporter.note(
        fmt::format("Paste the {}, then press Enter and {}.", what, k_end_of_input));
  }
  return open_input(name);
}

}  // namespace cudaenv
