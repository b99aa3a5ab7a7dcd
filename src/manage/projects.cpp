#include "cudaenv/manage/projects.hpp"

#include "cudaenv/project/project.hpp"
#include "cudaenv/select/pin_files.hpp"
#include "cudaenv/store/usage.hpp"

namespace cudaenv {
namespace {

std::vector<const Choice*> pinned_choices(const Selection& selection) {
  return filtered(selection.choices(),
                  [](const Choice* each) { return each->scope == Scope::project; });
}

/// A library that has no build for the toolkit still wants the builds that it has.
std::vector<Install> installs_of(const std::vector<const Choice*>& choices, const Root& root) {
  std::vector<Install> installs;
  for (const Choice* choice : choices) {
    append(installs,
           choice->install ? std::vector{*choice->install} : root.matching(choice->request));
  }
  return installs;
}

std::vector<Install> installs_of(const Specs& specs, const Root& root) {
  const Selection selection = select({root, {}, {}}, with_no_other_library(specs));
  return installs_of(
      filtered(selection.choices(), [](auto* each) { return each->scope == Scope::command; }),
      root);
}

}  // namespace

KnownProject as_it_is_now(const ProjectRecord& record, const World& world) {
  KnownProject project{
      .folder = record.folder, .installs = {}, .former = installs_of(record.pinned, world.root)};
  std::vector<Install> ran =
      record.has_modules ? world.root.all_installs() : installs_of(record.ran, world.root);
  for (const Request& each : record.supplied) {
    append(ran, installs_of(Specs{each}, world.root));
  }
  append(project.former, ran);
  std::error_code hidden;
  const bool exists = fs::exists(record.folder / ".", hidden);
  const bool is_mounted = !hidden && record.is_disk_mounted();
  if (!exists && is_mounted) {
    return project;
  }
  // Where a disk is mounted on the project's folder, that is there without it.
  project.is_reachable = exists && (is_mounted || !list_directory(record.folder).empty());
  const auto selection = unless_failing([&] {
    return project.is_reachable ? std::optional(select_by_files(world, record.folder))
                                : std::nullopt;
  });
  if (!selection) {
    project.installs = project.former;
    return project;
  }
  project.installs = installs_of(pinned_choices(*selection), world.root);
  append(project.installs, ran);
  for (const Choice* choice : pinned_choices(*selection)) {
    if (choice->problem && choice->problem->is(k_incompatible)) {
      project.clashes.push_back(*choice->problem);
    }
  }
  return project;
}

void remember_project(const World& world, const Selection* ran, const Path& part,
                      const std::map<std::string, std::string>& basis) {
  world.reporter.log_on_error([&] {
    const bool is_all_pinned =
        ran != nullptr && pinned_choices(*ran).size() == ran->choices().size();
    const Selection pinned = is_all_pinned ? *ran : select_by_files(world, world.directory);
    const Specs chosen = filtered(
        ran != nullptr ? ran->exact_specs() : Specs(),
        [&](const Request& each) { return ran->find(each.package())->scope != Scope::project; });
    // A user who only selects from a site root has nothing to prune, and gets no folder.
    if (!world.directory.is_absolute() || (!pinned.project && chosen.empty()) ||
        !is_folder(world.root.path())) {
      return;
    }
    const Path folder = chosen.empty() ? pinned.project->file.parent_path()
                        : part.empty() ? project_top(world)
                                       : part;
    ProjectRecord record = find_project_record(world.root, folder);
    record =
        pinned.is_pinned ? ProjectRecord{.folder = folder, .supplied = record.supplied} : record;
    record.folder = folder;
    record.pinned = collect(pinned_choices(pinned), &Choice::request);
    if (ran != nullptr) {
      // A library that this command has not used stays, as what was built with it does.
      const Request* toolkit = find_request(record.ran, toolkit_package());
      const bool goes_on = toolkit != nullptr && contains(chosen, toolkit->spec(), &Request::spec);
      const Specs rest = filtered(
          record.ran, [&](auto& each) { return goes_on && ran->find(each.package()) == nullptr; });
      record.ran = chosen;
      append(record.ran, rest);
      record.basis.erase("cuda");
      for (const auto& [name, word] : basis) {
        record.basis[name] = word;
      }
    }
    save_project_record(world.root, record);
  });
}

void remember_supplied(const Specs& installs, const World& world) {
  world.reporter.log_on_error([&] {
    if (!installs.empty() && world.directory.is_absolute()) {
      record_usage(world.root, collect(installs, &Request::spec), world.directory, {});
      const Path top = project_top(world);
      ProjectRecord record = find_project_record(world.root, top);
      record.folder = top;
      for (const Request& each : installs) {
        record.supplied.insert(record.supplied.end(),
                               contains(record.supplied, each.spec(), &Request::spec) ? 0 : 1,
                               each);
      }
      save_project_record(world.root, record);
    }
  });
}

void edit_records(const std::function<void(ProjectRecord&)>& edit, const World& world) {
  for (const Path& file : project_record_files(world.root)) {
    world.reporter.log_on_error([&] {
      if (ProjectRecord record = read_project_record(file);
          !record.ran.empty() && is_folder(record.folder)) {
        edit(record);
        save_project_record(world.root, record);
      }
    });
  }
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
