#include "cudaenv/manage/world.hpp"

#include "cudaenv/base/os/host.hpp"

namespace cudaenv {

void World::warn_of(const std::vector<Error>& warnings) const {
  for (const Error& warning : warnings) {
    reporter.warn(warning);
  }
}

Selection World::select_aloud(const Specs& overrides) const {
  Selection selection = select(*this, overrides);
  warn_of(selection.ignored);
  return selection;
}

File open_aloud(const std::string& name, const char* what, const World& world) {
  if (name == "-" && input_is_typed()) {
    world.reporter.note(
        fmt::format("Paste the {}, then press Enter and {}.", what, k_end_of_input));
  }
  return open_input(name);
}

std::string World::display(const Path& path) const {
  const std::string home = Path(value_of(variables, k_home_variable));
  std::string_view rest = path.native();
  const bool is_at_home = home.size() > 1 && consume(rest, home + "/");
  return printable(native_text((is_at_home ? "~/" : "") + std::string(rest)));
}

}  // namespace cudaenv
