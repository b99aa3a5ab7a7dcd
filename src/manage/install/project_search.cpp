#include "cudaenv/manage/install/project_search.hpp"

#include <set>

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/project/project.hpp"

namespace cudaenv {
namespace {

struct Search {
  const World& world;
  FoundProjects found{};
  /// The projects that are no longer in their places, each with the time of its record.
  std::vector<std::pair<ProjectRecord, fs::file_time_type>> missing{};
  std::set<Path> searched{};
};

/// A deleted folder's number goes to a new one, which has nothing that is as old as the record.
void notice_move(const Path& folder, Search& search) {
  const auto identity = search.missing.empty() ? std::nullopt : identify_folder(folder);
  for (const auto& [record, recorded] : search.missing) {
    const auto is_as_old = [&, time = recorded](const std::string& name) {
      std::error_code gone;
      return fs::last_write_time(folder / name, gone) <= time && !gone;
    };
    if (identity && std::to_string(identity->number) == record.landmarks.front() &&
        std::ranges::any_of(list_directory(folder), is_as_old)) {
      search.found.moved.emplace_back(record).folder = folder;
    }
  }
}

void search_below(const Path& folder, std::size_t depth, Search& search) {
  throw_if_interrupted();
  if (folder == search.world.root.path() || !search.searched.insert(folder).second) {
    return;
  }
  notice_move(folder, search);
  for (const auto& [name, type] : list_entries(folder)) {
    const bool is_a_folder = type == FolderEntry::Type::folder;
    if (name == k_pin_name) {
      search.found.pins.push_back(folder);
    } else if (name == "CMakeCache.txt" || name == "intro-compilers.json") {
      search.found.build_files.push_back(folder / name);
    } else if (is_a_folder && depth < k_deepest_folder &&
               !matches_any(name, {"node_modules", "site-packages"}) &&
               (!name.starts_with('.') || name.starts_with(".build"))) {
      search_below(folder / name, depth + 1, search);
    }
  }
}

bool is_users_own(const Path& folder) {
  const auto entry = entry_at(folder);
  return entry && entry->is_folder && entry->is_this_users && !folder.relative_path().empty() &&
         !anyone_can_write(folder);
}

/// /scratch/me for /scratch/me/a/b. What has gone from /tmp may be in any of the user's folders
/// there.
std::vector<Path> own_parts_around(const Path& place, const Path& home) {
  if (!place.is_absolute() || place.native().starts_with((home / "").native()) || place == home) {
    return {};
  }
  Path top = place;
  while (!is_folder(top) && !top.relative_path().empty()) {
    top = top.parent_path();
  }
  if (!is_users_own(top)) {
    const bool was_in_it = top == place.parent_path() && !top.relative_path().empty();
    return filtered(collect(was_in_it ? list_directory(top) : Strings(),
                            [&](auto& name) { return top / name; }),
                    is_users_own);
  }
  while (is_users_own(top.parent_path())) {
    top = top.parent_path();
  }
  return {top};
}

}  // namespace

FoundProjects search_folders(const std::vector<Path>& folders, const World& world) {
  Search search{world};
  for (const Path& folder : folders) {
    search_below(folder, 0, search);
  }
  return search.found;
}

FoundProjects search_users_folders(const std::vector<Usage>& usage, const World& world) {
  Search search{world};
  std::vector<Path> places = collect(usage, &Usage::folder);
  places.push_back(world.directory);
  for (const Path& file : project_record_files(world.root)) {
    const ProjectRecord record = read_project_record(file);
    places.push_back(record.folder);
    if (!is_folder(record.folder) && !record.ran.empty() && !record.landmarks.empty()) {
      search.missing.emplace_back(record, fs::last_write_time(file));
    }
  }
  const Path home = real_path(home_directory(world.variables));
  std::vector<Path> tops{home};
  // As in ~/scratch.
  for (const FolderEntry& entry : list_entries(home)) {
    if (entry.type == FolderEntry::Type::link && !entry.name.starts_with('.')) {
      places.push_back(real_path(home / entry.name));
    }
  }
  for (const Path& place : distinct(places)) {
    append(tops, own_parts_around(place, home));
    // It may lie below a hidden folder.
    tops.push_back(is_users_own(place) ? place : Path());
  }
  for (const Path& top :
       filtered(tops, [](const Path& each) { return !each.relative_path().empty(); })) {
    search_below(top, 0, search);
  }
  return search.found;
}

}  // namespace cudaenv
