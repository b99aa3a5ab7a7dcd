#include "cudaenv/manage/world.hpp"

#include "cudaenv/shell/shims.hpp"
#include "cudaenv/store/settings.hpp"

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

void bring_root_up_to_date(const World& world) {
  const Root& root = world.root;
  const auto is_this_users = [](const Path& path) {
    const auto entry = entry_at(path);
    return entry && entry->is_this_users;
  };
  try {
    if (has_outdated_shims(root, world.own) && is_this_users(root.shims())) {
      rehash(root, world.own);
    }
    const std::string& config = root.config_text();
    if (without_secrets(config) != config && is_this_users(root.config_file())) {
      make_private(root.config_file());
    }
  } catch (const std::runtime_error& fault) {
    world.reporter.detail(fault.what());
  }
}

File open_or_prompt(const std::string& name, const char* what, const World& world) {
  if (name == "-" && input_is_typed()) {
    world.reporter.note(
        fmt::format("Paste the {}, then press Enter and {}.", what, k_end_of_input));
  }
  return open_input(name);
}

}  // namespace cudaenv
