#include "cudaenv/store/link_folder.hpp"

namespace cudaenv {
namespace {

/// Anybody may have made a folder of this name, or may make one at any moment.
Path private_temporary_folder(const Variables& variables) {
  Path folder = fs::temp_directory_path() /
                ("cudaenv-links-" + fingerprint(value_of(variables, k_home_variable)));
  if (!is_present(folder)) {
    // Only this makes one that is private from the start.
    move_path(make_temporary_folder("links"), folder);
  }
  const auto entry = entry_at(folder);
  if (!entry || !entry->is_folder || !entry->is_this_users || anyone_can_write(folder)) {
    throw Error(k_refused, "{} is not private to this user", folder.string());
  }

  return folder;
}

void write_links(const Links& links, const Path& folder) {
  const ScratchDirectory draft(draft_for(folder));
  for (const auto& [name, target] : links) {
    make_directories((draft.path() / name).parent_path());
    make_link(target, draft.path() / name);
  }
  write_file(draft.path() / ".cudaenv-links", "schema 1\n");
  move_path(draft.path(), folder);
}

}  // namespace

std::vector<Path> writable_folders(const Situation& situation) {
  std::vector<Path> places;
  if (const auto versions = entry_at(situation.root.path() / "versions");
      versions && versions->is_this_users) {
    places.push_back(situation.root.path());
  }
  const Path cache = value_of(situation.variables, "XDG_CACHE_HOME");
  const Path home = value_of(situation.variables, k_home_variable);
  for (const Path& folder : {cache.is_absolute() ? cache : home / ".cache",
                             Path(value_of(situation.variables, "XDG_RUNTIME_DIR"))}) {
    // Under sudo they may be another user's.
    const auto owned = entry_at((is_present(folder) ? folder : folder.parent_path()) / ".");
    if (folder.is_absolute() && owned && owned->is_this_users &&
        !contains(folder.string(), k_list_separator)) {
      places.push_back(folder / "cudaenv");
    }
  }
  return places;
}

Path folder_of_links(const Links& links, const Situation& situation) {
  std::string text;
  for (const auto& [name, target] : links) {
    text.append(name).append(1, '\0').append(target).append(1, '\0');
  }
  std::string fault;
  std::vector<Path> places = writable_folders(situation);
  places.emplace_back();
  for (const Path& place : places) {
    Path folder;
    try {
      folder = (place.empty() ? private_temporary_folder(situation.variables) : place) / "links" /
               fingerprint(text);
      if (!is_folder(folder)) {
        write_links(links, folder);
      }
    } catch (const std::runtime_error& error) {
      fault = error.what();
    }
    // Another process may have been quicker.
    if (is_folder(folder)) {
      return folder;
    }
  }
  throw Error(k_storage, "cannot write a folder of links: {}", fault)
      .with_hint("set XDG_CACHE_HOME to a folder that you can write");
}

}  // namespace cudaenv
