#include "cudaenv/manage/install/prune.hpp"

#include "cudaenv/manage/install/uninstall.hpp"
#include "cudaenv/manage/projects.hpp"
#include "cudaenv/project/project.hpp"
#include "cudaenv/select/host_compiler.hpp"
#include "cudaenv/store/compilers.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {
namespace {

// Which of a site's installs its users select is not known here.
void require_own_root(const World& world) {
  const auto sites = Settings(world.root, world.variables).get("site-roots");
  for (const std::string& site : split(sites ? sites->value : "", k_list_separator)) {
    if (std::error_code absent; fs::equivalent(site, world.root.path(), absent)) {
      throw Error(k_refused, "{} is a site root, and others may be using what is in it", site)
          .with_hint("remove its installs by name, with `cudaenv uninstall`");
    }
  }
}

void find_pins(const Path& folder, std::size_t depth, std::vector<Path>& found) {
  for (const auto& [name, type] : list_entries(folder)) {
    if (name == k_pin_name) {
      found.push_back(folder);
    } else if (type == FolderEntry::Type::folder && depth < k_deepest_folder &&
               !name.starts_with('.') && name != "node_modules" && name != "site-packages") {
      find_pins(folder / name, depth + 1, found);
    }
  }
}

std::vector<Path> pinned_folders_in(const Strings& folders, const World& world) {
  std::vector<Path> found = pin_folders(world);
  for (const std::string& folder : folders) {
    if (!is_folder(folder)) {
      throw Error(k_not_found, "there is no folder {}", excerpt(folder))
          .with_hint(
              "prune takes folders that hold projects; to remove one version, use `cudaenv "
              "uninstall`");
    }
    find_pins(real_path(folder), 0, found);
  }
  // A pin that cannot be read might select anything.
  for (const Path& folder : found) {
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

std::vector<Install> unused_by(const std::vector<KnownProject>& projects, const World& world) {
  std::vector<Install> used;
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

void forget_projects(const PruneOrder& order, std::vector<KnownProject>& projects,
                     const World& world) {
  for (const std::string& typed : order.forget) {
    const Path folder = (Path(fs::weakly_canonical(world.directory / typed)) / "").parent_path();
    if (std::erase_if(projects, [&](const KnownProject& each) { return each.folder == folder; }) ==
        0) {
      throw Error(k_not_found, "cudaenv knows no project in {}", world.display(folder))
          .with_hint("`cudaenv list --json` shows those that it knows");
    }
    if (!order.dry_run) {
      remove_project_record(world.root, folder);
    }
  }
}

}  // namespace

std::vector<InstalledPackage> find_unused(const PruneOrder& order, const World& world) {
  require_own_root(world);
  const std::vector<Path> found = pinned_folders_in(order.search, world);
  const auto recorded = collect(collect(project_record_files(world.root), read_project_record),
                                &ProjectRecord::folder);
  std::vector<KnownProject> projects = known_projects(world, found);
  forget_projects(order, projects, world);
  for (const KnownProject& project : projects) {
    if (!project.is_reachable && !project.installs.empty()) {
      world.reporter.note(
          fmt::format("{0} cannot be reached, so what it uses stays. If it is gone for good, add "
                      "`--forget {0}`.",
                      world.display(project.folder)));
    } else if (!order.dry_run && !contains(recorded, project.folder)) {
      remember_project({{world.root, world.variables, project.folder}, world.reporter, world.own});
    }
  }
  return collect(unused_by(projects, world), [&](const Install& install) {
    const auto former = filtered(projects, [&](auto& each) {
      return contains(each.former, install.prefix, &Install::prefix);
    });
    return InstalledPackage{install, receipt_or_blank(install, world), false,
                            collect(former, [](auto& each) { return each.folder.string(); })};
  });
}

std::vector<InstalledPackage> prune_installs(std::vector<InstalledPackage> unused,
                                             const World& world) {
  recover_from_killed_runs(world);
  // The question may have stood for hours.
  const std::vector<KnownProject> projects = known_projects(world);
  const std::vector<Install> still = unused_by(projects, world);
  std::erase_if(unused, [&](const InstalledPackage& each) {
    return !contains(still, each.install.prefix, &Install::prefix);
  });
  for (const InstalledPackage& each : unused) {
    remove_install(each.install, world);
  }
  for (const KnownProject& project : projects) {
    if (project.is_reachable && !is_folder(project.folder)) {
      remove_project_record(world.root, project.folder);
    }
  }
  return unused;
}

}  // namespace cudaenv
