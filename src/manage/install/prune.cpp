#include "cudaenv/manage/install/prune.hpp"

#include "cudaenv/front/view.hpp"
#include "cudaenv/install/added_files.hpp"
#include "cudaenv/install/file_list.hpp"
#include "cudaenv/manage/install/jobs.hpp"
#include "cudaenv/manage/install/project_search.hpp"
#include "cudaenv/manage/install/uninstall.hpp"
#include "cudaenv/manage/projects.hpp"
#include "cudaenv/project/project.hpp"
#include "cudaenv/select/host_compiler.hpp"
#include "cudaenv/select/pin.hpp"
#include "cudaenv/store/compilers.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {
namespace {

Root usual_root(const World& world) {
  Variables plain = world.variables;
  plain.erase("CUDAENV_ROOT");
  return Root::own(plain);
}

// Which of a site's installs its users select is not known here.
void require_own_root(const World& world) {
  Strings sites;
  for (const Root& root : {world.root, usual_root(world)}) {
    append(sites, split(Settings(root, world.variables).get("site-roots").value_or(Setting()).value,
                        k_list_separator));
  }
  for (const std::string& site : sites) {
    if (std::error_code absent; fs::equivalent(site, world.root.path(), absent)) {
      throw Error(k_refused, "{} is a shared site root, so other users may be using its installs",
                  site)
          .with_hint("remove its installs by name, with `cudaenv uninstall`");
    }
  }
}

FoundProjects search_named_folders(const Strings& folders, const World& world) {
  for (const std::string& folder : folders) {
    if (!is_folder(folder)) {
      throw Error(k_not_found, "there is no folder {}", excerpt(folder))
          .with_hint(
              "prune takes folders that hold projects; to remove one version, use `cudaenv "
              "uninstall`");
    }
  }
  FoundProjects found =
      search_folders(collect(folders, [](auto& each) { return real_path(each); }), world);
  append(found.pins, pin_folders(world));
  // A pin that cannot be read might select anything.
  for (const Path& folder : found.pins) {
    select_by_files(world, folder);
  }
  return found;
}

/// The installs of gcc that nvcc is given without anybody selecting them.
void add_compilers(std::vector<Install>& used, const World& world) {
  const auto named = Settings(world.root, world.variables).get("host-compiler");
  Strings compilers{named ? named->value : ""};
  for (const Install& install : used) {
    if (install.package == &toolkit_package()) {
      compilers.push_back(
          choose_compiler(read_compiler_limits(install.prefix).gcc, nullptr, world).cxx);
    }
  }
  for (const Install& gcc : world.root.installs(gcc_package())) {
    const auto is_in_it = [&](const std::string& each) {
      return each.starts_with((gcc.prefix / "").string());
    };
    if (std::ranges::any_of(compilers, is_in_it)) {
      used.push_back(gcc);
    }
  }
}

/// `used` are those that stay in any case.
std::vector<Install> unused_by(const std::vector<KnownProject>& projects, std::vector<Install> used,
                               const World& world) {
  for (const KnownProject& project : projects) {
    append(used, project.installs);
  }
  for (const Selection& selection : {select(world), select_by_files(world, {})}) {
    for (const Choice* choice : selection.choices()) {
      if (choice->install) {
        used.push_back(*choice->install);
      }
    }
  }
  add_compilers(used, world);
  return filtered(world.root.all_installs(), [&](const Install& install) {
    return !install.shared && !install.name.origin().is_adopted &&
           lies_inside(world.root, install.prefix) &&
           !contains(used, install.prefix, &Install::prefix);
  });
}

Path folder_named(const std::string& typed, const World& world) {
  return (Path(fs::weakly_canonical(world.directory / typed)) / "").parent_path();
}

void forget_projects(const PruneOrder& order, std::vector<KnownProject>& projects,
                     const World& world) {
  for (const std::string& typed : order.forget) {
    const Path folder = folder_named(typed, world);
    if (std::erase_if(projects, [&](const KnownProject& each) { return each.folder == folder; }) ==
        0) {
      throw Error(k_not_found, "cudaenv knows no project in {}", world.display(folder))
          .with_hint("run `cudaenv list --json` to see the projects that it knows");
    }
    if (!order.dry_run) {
      remove_project_record(world.root, folder);
    }
  }
}

/// A root that others can read may be their site root, unless it is where everyone has their own.
bool may_be_shared(const World& world) {
  const Path root = real_path(world.root.path());
  const bool is_at_home =
      root.native().starts_with((real_path(home_directory(world.variables)) / "").native());
  return root != real_path(usual_root(world).path()) && (k_own_system.is_posix || !is_at_home) &&
         others_can_read(root);
}

std::string job_with(const Install& install, const Jobs& jobs) {
  const std::string running = jobs.running_with(install);
  return running.empty() ? jobs.possibly_running_with(install) : running;
}

/// What the install itself and its records say against removing it; empty if nothing.
std::string reason_to_keep(const Install& install, const PruneOrder& order, const Jobs& jobs,
                           const World& world) {
  if (std::string job = job_with(install, jobs); !job.empty()) {
    return job;
  }
  if (may_be_shared(world)) {
    return fmt::format(
        "other users can read {0} and may be using its installs{1}", native_text(world.root.path()),
        k_own_system.is_posix ? "; if nobody else uses it, remove their access with `chmod go-rx`"
                              : "");
  }
  const std::string source = receipt_or_blank(install, world).source;
  if (source != install.name.origin().name || listed_files(install.folder()).empty()) {
    return source == k_local_files
               ? "it was installed with `--from`, so it cannot be downloaded again"
               : "its records are damaged, so it may hold files of yours";
  }
  Strings added = added_files(install.folder());
  for (const Install& other : world.root.installs(*install.package)) {
    // An upgrade has passed these on.
    std::erase_if(added, [&](const std::string& name) {
      return other.name.version > install.name.version && is_present(other.folder() / name) &&
             clashing_files({name}, install.folder(), other.folder()).empty();
    });
  }
  if (!added.empty()) {
    return "you have added or changed " + describe_files(added);
  }
  return install.arrival().number == 0 && order.search.empty()
             ? "it was installed before cudaenv recorded which projects use it; to decide, run "
               "`cudaenv prune DIR...` with all the folders that hold your projects"
             : "";
}

/// Why each install that is found in use stays, by its prefix.
std::map<Path, std::string> uses_in(const FoundProjects& found,
                                    const std::vector<Install>& installs,
                                    const std::vector<KnownProject>& projects, const World& world) {
  std::map<Path, std::string> reasons;
  for (const Path& file : found.build_files) {
    std::string text = read_or_empty(file);
    text += "\n" + settings_of_views_in(text, world.root);
    for (const Install& install :
         filtered(installs, [&](auto& each) { return names_install(text, each); })) {
      reasons.emplace(install.prefix, world.display(file) + " names it");
    }
  }
  for (const KnownProject& project : projects) {
    for (const Install& install : project.installs) {
      reasons.emplace(install.prefix, world.display(project.folder) + " selects it");
    }
  }
  return reasons;
}

/// What the lines of a faulty pin name, each read by itself.
std::vector<Install> installs_named_in(const Path& pin, const World& world) {
  constexpr std::size_t k_enough = 65536;
  std::vector<Install> installs;
  for (const std::string& line :
       split(unless_failing([&] { return read_file(pin, k_enough); }).value_or(""), '\n')) {
    for (const Request& request : unless_failing([&] { return parse_pin(line, pin).requests; })) {
      append(installs, world.root.matching(request));
    }
  }
  return installs;
}

/// Searching takes long, so it waits until something would otherwise go.
void keep_what_is_found(std::map<Path, std::string>& reasons,
                        const std::vector<Install>& candidates, FoundProjects found,
                        const PruneOrder& order, const Jobs& jobs, const World& world) {
  if (reasons.size() == candidates.size()) {
    return;
  }
  world.reporter.note("Looking for projects and build folders in your files.");
  const FoundProjects more = search_users_folders(jobs.usage(), world);
  append(found.build_files, more.build_files);
  std::vector<KnownProject> projects;
  for (const Path& folder : more.pins) {
    if (KnownProject& project = projects.emplace_back(as_it_is_now({folder}, world));
        project.installs.empty()) {
      project.installs = installs_named_in(folder / k_pin_name, world);
    }
  }
  for (const ProjectRecord& record : more.moved) {
    projects.push_back(as_it_is_now(record, world));
    if (!order.dry_run && find_project_record(world.root, record.folder).folder.empty()) {
      save_project_record(world.root, record);
    }
  }
  std::erase_if(projects, [&](auto& each) {
    return contains(order.forget, each.folder,
                    [&](auto& typed) { return folder_named(typed, world); });
  });
  reasons.merge(uses_in(found, candidates, projects, world));
}

}  // namespace

PrunePlan plan_pruning(const PruneOrder& order, const World& world) {
  require_own_root(world);
  const FoundProjects found = search_named_folders(order.search, world);
  const auto recorded = collect(collect(project_record_files(world.root), read_project_record),
                                &ProjectRecord::folder);
  std::vector<KnownProject> projects = known_projects(world, found.pins);
  forget_projects(order, projects, world);
  for (const KnownProject& project : projects) {
    if (!project.is_reachable && !project.installs.empty()) {
      world.reporter.note(
          fmt::format("{0} cannot be reached, so the installs that it uses are kept. If it is gone "
                      "for good, add `--forget {0}`.",
                      world.display(project.folder)));
    } else if (!order.dry_run && !contains(recorded, project.folder)) {
      remember_project({{world.root, world.variables, project.folder}, world.reporter, world.own});
    }
  }
  const Jobs jobs(world);
  const std::vector<Install> candidates = unused_by(projects, {}, world);
  std::map<Path, std::string> reasons;
  for (const Install& install : candidates) {
    if (const std::string reason = reason_to_keep(install, order, jobs, world); !reason.empty()) {
      reasons[install.prefix] = reason;
    }
  }
  keep_what_is_found(reasons, candidates, found, order, jobs, world);
  PrunePlan plan;
  const auto kept = filtered(candidates, [&](auto& each) { return reasons.contains(each.prefix); });
  plan.kept =
      collect(kept, [&](const Install& each) { return std::pair(each, reasons.at(each.prefix)); });
  plan.unused = collect(unused_by(projects, kept, world), [&](const Install& install) {
    const auto former = filtered(projects, [&](auto& each) {
      return contains(each.former, install.prefix, &Install::prefix);
    });
    return InstalledPackage{install, receipt_or_blank(install, world), false,
                            collect(former, [](auto& each) { return each.folder.string(); })};
  });
  return plan;
}

std::vector<InstalledPackage> prune_installs(std::vector<InstalledPackage> unused,
                                             const World& world) {
  recover_from_killed_runs(world);
  // The question may have stood for hours.
  const std::vector<KnownProject> projects = known_projects(world);
  const std::vector<Install> still = unused_by(projects, {}, world);
  const Jobs jobs(world);
  std::erase_if(unused, [&](const InstalledPackage& each) {
    return !contains(still, each.install.prefix, &Install::prefix) ||
           !job_with(each.install, jobs).empty();
  });
  for (const InstalledPackage& each : unused) {
    remove_install(each.install, world);
  }
  for (const KnownProject& project : projects) {
    if (project.is_reachable && !is_folder(project.folder)) {
      remove_project_record(world.root, project.folder);
    }
  }
  for (const Usage& usage : jobs.usage()) {
    if (!usage.is_shell && std::ranges::all_of(usage.installs, [&](auto& each) {
          return world.root.matching(each).empty();
        })) {
      fs::remove(usage.file);
    }
  }
  return unused;
}

}  // namespace cudaenv
