#include "cudaenv/manage/install/uninstall.hpp"

#include "cudaenv/front/view.hpp"
#include "cudaenv/install/added_files.hpp"
#include "cudaenv/install/transaction.hpp"
#include "cudaenv/manage/install/jobs.hpp"
#include "cudaenv/manage/projects.hpp"
#include "cudaenv/select/pin_editor.hpp"
#include "cudaenv/shell/shims.hpp"

namespace cudaenv {
namespace {

/// A global version that is gone would make every terminal complain.
void forget_global(const Package& package, const World& world) {
  EditLock::remove_abandoned(world.root.version_file());
  const auto pin = read_pin(world.root.version_file());
  const Request* request = pin ? find_request(pin->requests, package) : nullptr;
  if (request != nullptr && !request->is_system_or_none() &&
      world.root.matching(*request).empty()) {
    PinEditor editor(world.root.version_file());
    editor.remove(package);
    editor.save();
    world.reporter.note(
        fmt::format("You now have no global {}. To set one, use `cudaenv global`.", package.title));
  }
}

/// What follows the removal of a tree: its shims go, and a global choice that now has no match.
void forget(const Install& install, const World& world) {
  world.reporter.note(
      install.name.origin().is_adopted
          ? fmt::format("Unlinked {}; its own files are untouched.", install.title())
          : fmt::format("Removed {}.", install.title()));
  if (const Path views = views_folder(world.root, install.name);
      install.package == &toolkit_package() && lies_inside(world.root, views)) {
    world.reporter.warn_on_error([&] { remove_tree(views); });
  }
  rehash(world.root, world.own);
  world.reporter.warn_on_error([&] { forget_global(*install.package, world); });
}

// "The newest match wins" is for choosing, not for deleting.
Install the_only_match(const Request& request, const Root& root) {
  std::vector<Install> matches = root.matching(request);
  if (request.names_a_compiler()) {
    std::erase_if(matches, [&](const Install& match) { return match.name.str() != request.str(); });
  }
  if (matches.empty()) {
    throw suggesting_an_install(Error(k_not_installed, "{} is not installed", request.title()),
                                request, root.installs(request.package()))
        .with_hint("run `cudaenv list` to see what is installed");
  }
  if (matches.size() > 1 && matches.front().name != request.pattern()) {
    throw Error(k_ambiguous, "{} could mean {}", request.title(),
                enumerate(names_of(matches), "or"))
        .with_hint("give the full name: `cudaenv uninstall {}`", matches.front().spec());
  }
  return matches.front();
}

/// What selects `install`, here or as the user's global version.
std::optional<std::string> selected_by(const Install& install, const World& world) {
  for (const Situation& situation : {Situation(world), Situation{world.root, {}, {}}}) {
    if (const Selection selection = select(situation); selection.selects(install)) {
      return world.display(selection.find(*install.package)->origin);
    }
  }
  return std::nullopt;
}

void require_removable(const Install& install, bool force, const World& world) {
  if (install.shared) {
    throw Error(k_refused, "{} belongs to a shared site root, at {}", install.title(),
                install.prefix.string())
        .with_hint("its administrator can remove it, with CUDAENV_ROOT set to the site root");
  }
  if (const Path folder = install.folder().parent_path(); !lies_inside(world.root, folder)) {
    throw Error(k_refused, "{} is outside cudaenv's folder, behind a link to {}", install.title(),
                real_path(folder).string())
        .with_hint("delete it there yourself, then run `cudaenv rehash`");
  }
  if (const auto origin = force ? std::nullopt : selected_by(install, world)) {
    throw Error(k_refused, "{} is selected by {}", install.title(), *origin)
        .with_hint("select another version first, or add `--force`");
  }
}

void require_no_job(const Install& install, const Jobs& jobs, bool force, const World& world) {
  const std::string running = jobs.running_with(install);
  if (!running.empty() && !force) {
    throw Error(k_refused, "{} was not removed, because {}", install.title(), running)
        .with_hint("wait until that has ended, or add `--force`");
  }
  if (const std::string job = running.empty() ? jobs.possibly_running_with(install) : running;
      !job.empty()) {
    world.reporter.warn(Error(k_refused, "{}: {}", install.title(), job));
  }
}

}  // namespace

void remove_install(const Install& install, const World& world) {
  const InstallTransaction transaction(world.root, install, world.reporter);
  if (is_real_folder(install.folder())) {
    set_aside(added_files(install.folder()), install, world.root, world.reporter);
  }
  transaction.empty([&] { forget(install, world); });
}

std::vector<Install> remove_installs(const Specs& specs, bool force, bool dry_run,
                                     const World& world) {
  const auto gone = dry_run ? std::vector<Install>() : recover_from_killed_runs(world);
  const Jobs jobs(world);
  std::vector<Install> removed;
  for (const Request& request : specs) {
    const auto is_meant = [&](const Install& install) {
      return install.package == &request.package() && request.matches(install.name);
    };
    if (std::ranges::none_of(gone, is_meant)) {
      require_removable(removed.emplace_back(the_only_match(request, world.root)), force, world);
      require_no_job(removed.back(), jobs, force, world);
    }
  }
  const auto projects = world.reporter.log_on_error([&] { return known_projects(world); });
  for (const Install& install : removed) {
    if (const Strings users = folders_using(install, projects); !users.empty()) {
      world.reporter.warn(
          Error(k_refused, "{} is used by {}", install.title(),
                enumerate(collect(users, [&](auto& each) { return world.display(each); }))));
    }
    if (!dry_run) {
      remove_install(install, world);
    }
  }
  return removed;
}

std::vector<Install> recover_from_killed_runs(const World& world) {
  std::vector<Install> removed;
  recover_root(
      world.root, [&](const Install& install) { forget(removed.emplace_back(install), world); },
      world.reporter);
  return removed;
}

CleanResult clean_root(bool dry_run, const World& world) {
  CleanResult cleaning;
  for (const Leftover& leftover : find_leftovers(world.root)) {
    if (const auto lock = FileLock::if_free(leftover.lock)) {
      cleaning.dropped.emplace_back(leftover, size_of_tree(leftover.path));
      if (!dry_run) {
        remove_tree(leftover.path);
      }
    } else {
      world.reporter.note(
          fmt::format("{} is in use, so it was not removed.", world.display(leftover.path)));
      cleaning.has_spared = true;
    }
  }
  if (!dry_run) {
    recover_from_killed_runs(world);
  }
  return cleaning;
}

}  // namespace cudaenv
