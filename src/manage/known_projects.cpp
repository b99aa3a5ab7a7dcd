#include "cudaenv/manage/known_projects.hpp"

#include "cudaenv/base/files.hpp"
#include "cudaenv/project/project.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/select/pin_files.hpp"
#include "cudaenv/store/project_records.hpp"

namespace cudaenv {
namespace {

Selection selection_at(const Path& folder, const World& world) {
  return select({world.root, without_selectors(world.variables), folder});
}

std::vector<const Choice*> pinned_choices(const Selection& selection) {
  return filtered(selection.choices(),
                  [](const Choice* each) { return each->scope == Scope::project; });
}

void add_installs(KnownProject& project, const std::vector<const Choice*>& choices) {
  for (const Choice* choice : choices) {
    if (choice->install) {
      project.installs.push_back(*choice->install);
    }
  }
}

void add_installs(KnownProject& project, const Specs& specs, const Root& root) {
  if (!specs.empty()) {
    const Selection selection = select({root, {}, {}}, with_no_other_library(specs));
    add_installs(project, filtered(selection.choices(),
                                   [](auto* each) { return each->scope == Scope::command; }));
  }
}

KnownProject as_it_is_now(const ProjectRecord& record, const World& world) {
  KnownProject project{record.folder, {}};
  std::error_code hidden;
  const bool exists = fs::exists(record.folder / ".", hidden);
  const bool is_mounted = !hidden && record.is_disk_mounted();
  if (!exists && is_mounted) {
    return project;
  }
  const auto selection =
      exists ? unless_failing([&] { return std::optional(selection_at(record.folder, world)); })
             : std::nullopt;
  if (selection) {
    add_installs(project, pinned_choices(*selection));
  }
  // Where a disk is mounted on the project's folder, that is there without it.
  project.is_reachable = exists && (is_mounted || !list_directory(record.folder).empty());
  if (!selection || !project.is_reachable) {
    add_installs(project, record.pinned, world.root);
  }
  add_installs(project, record.ran, world.root);
  return project;
}

}  // namespace

void remember_project(const World& world, const Selection* ran) {
  world.reporter.overlook([&] {
    const Selection pinned = selection_at(world.directory, world);
    ProjectRecord record{{}, collect(pinned_choices(pinned), &Choice::request)};
    for (const Choice* choice : ran != nullptr ? ran->choices() : std::vector<const Choice*>()) {
      if (choice->install && choice->scope != Scope::project) {
        record.ran.emplace_back(*choice->install->package, choice->install->name.str());
      }
    }
    if (world.directory.is_absolute() && (pinned.project || !record.ran.empty())) {
      record.folder = record.ran.empty() ? pinned.project->file.parent_path() : project_top(world);
      save_project_record(world.root, record);
    }
  });
}

std::vector<KnownProject> known_projects(const World& world, const std::vector<Path>& others) {
  std::vector<ProjectRecord> records =
      collect(project_record_files(world.root), read_project_record);
  for (const Path& folder : others) {
    if (!contains(records, folder, &ProjectRecord::folder)) {
      records.push_back({folder});
    }
  }
  std::ranges::sort(records, {}, &ProjectRecord::folder);
  return collect(records, [&](const ProjectRecord& each) { return as_it_is_now(each, world); });
}

std::vector<Path> pin_folders(const World& world) {
  return unless_failing([&] {
    return collect(PinFiles(world).projects(),
                   [](const Pin& pin) { return pin.file.parent_path(); });
  });
}

Strings folders_using(const Install& install, const std::vector<KnownProject>& projects) {
  return collect(filtered(projects, [&](const KnownProject& each) { return each.uses(install); }),
                 [](const KnownProject& each) { return each.folder.string(); });
}

}  // namespace cudaenv
