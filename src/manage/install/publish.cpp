#include "cudaenv/manage/install/publish.hpp"

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/binary/loader.hpp"
#include "cudaenv/install/layouts.hpp"
#include "cudaenv/select/pin_editor.hpp"
#include "cudaenv/select/programs.hpp"
#include "cudaenv/shell/activate_scripts.hpp"
#include "cudaenv/shell/shims.hpp"

namespace cudaenv {
namespace {

/// There from just before the first toolkit is published until it has become the global one, so
/// that the run after a kill finishes the job.
Path first_toolkit_marker(const Root& root) { return root.work() / "first-toolkit"; }

void make_global_unless_chosen(const Install& toolkit, const World& world) {
  PinEditor editor(world.root.version_file());
  const Subject subject = subject_of({Part{toolkit.package, toolkit.name.version}});
  if (find_request(editor.result().requests, toolkit_package()) == nullptr &&
      quick_judge(world).verdict(subject) != Verdict::incompatible) {
    editor.set(Request(toolkit_package(), toolkit.name.str()));
    editor.save();
    world.reporter.note(
        fmt::format("{} is your first toolkit, so it is now your global default. To change that, "
                    "use `cudaenv global`.",
                    toolkit.title()));
  }
}

void report(const Plan& plan, const Install& install, InstallResult result, const World& world) {
  if (result == InstallResult::unchanged) {
    world.reporter.note(install.title() + " is already installed.");
  } else if (!plan.adopted_from.empty()) {
    world.reporter.note(
        fmt::format("Linked {} from {}", install.title(), world.display(plan.adopted_from)));
  } else {
    world.reporter.note(fmt::format("{} {} in {}",
                                    result == InstallResult::extended ? "Added to" : "Installed",
                                    install.title(), world.display(install.prefix)));
    if (is_folder(install.prefix / k_licence_folder)) {
      world.reporter.note(fmt::format(
          "{} licences apply to it; they are in {}",
          contains(std::array{Kind::compiler, Kind::tool}, install.package->kind) ? "Its makers'"
                                                                                  : "NVIDIA's",
          world.display(install.prefix / k_licence_folder)));
    }
  }
  if (install.is_runtime_only()) {
    // Nobody has asked for more where it was fetched for a prebuilt program.
    if (plan.choice.without.empty() || !install.arrival().is_automatic) {
      world.reporter.warn(runtime_only(install));
    }
  } else if (!plan.package->file_stem().empty() &&
             list_directory(install.prefix / "include").empty()) {
    world.reporter.warn(
        Error(k_damaged_install, "{} has no headers, so it can run programs but not build them",
              install.title())
            .with_hint("{}", plan.name.provenance == Provenance::conda
                                 ? "conda-forge has no headers for this build; to get them from "
                                   "NVIDIA, add `--source nvidia`"
                                 : "add its -dev package with `cudaenv install --from FILE`"));
  }
}

void require_loadable(const Path& tree, const Plan& plan, const World& world) {
  if (const std::string why = why_it_cannot_load(tree, world.variables); !why.empty()) {
    throw Error(k_cannot_load, "{} cannot be loaded here: {}", plan.title(), why)
        .with_hint(
            "run `cudaenv install {} {}` to get a release that loads, if the source has one; "
            "NVIDIA's own builds run on older systems than conda-forge's",
            plan.package->name, plan.name.version.first(1).str())
        .with_hint("to install it for a newer machine, add `--force`");
  }
}

/// A tree that takes another's place keeps its number, and is named once either has been.
Arrival arrival_of(const Plan& plan, const InstallMode& mode, const Root& root) {
  std::uint64_t last = 0;
  for (const Install& each : root.installs(*plan.package)) {
    const Arrival arrival = each.arrival();
    if (each.name == plan.name) {
      return {arrival.number, arrival.is_automatic && mode.is_automatic};
    }
    last = std::max(last, arrival.number);
  }
  return {last + 1, mode.is_automatic};
}

void note_if_named(const Install& install, const InstallMode& mode) {
  if (const Arrival arrival = install.arrival(); arrival.is_automatic && !mode.is_automatic) {
    Arrival{arrival.number}.write(install.prefix);
  }
}

void finish_first_toolkit(const Install& install, const World& world) {
  const Path marker = first_toolkit_marker(world.root);
  if (install.package->traits().is_essential && is_present(marker)) {
    const FileLock one_at_a_time(world.root.listing_lock());
    world.reporter.warn_on_error([&] { make_global_unless_chosen(install, world); });
    fs::remove(marker);
  }
}

}  // namespace

void confirm_installed(const Plan& plan, const Install& install, const InstallMode& mode,
                       const World& world) {
  report(plan, install, InstallResult::unchanged, world);
  try {
    note_if_named(install, mode);
    rehash(world.root, world.own);
    finish_first_toolkit(install, world);
  } catch (const Error& error) {
    if (!error.is(k_storage)) {
      throw;
    }
    world.reporter.detail(error.what());
  } catch (const fs::filesystem_error& error) {
    world.reporter.detail(error.what());
  }
}

void install_and_report(const Plan& plan, const InstallMode& mode,
                        const std::function<InstallResult(const Installer&)>& change,
                        const World& world) {
  if (is_for_windows(world.variables) != is_for_windows({})) {
    throw Error(k_unsupported,
                "CUDAENV_PLATFORM names another system, whose files cannot be installed here")
        .with_hint("for another system, only `install --dry-run`, `lock` and `mirror` work");
  }
  const Install install = world.root.install(*plan.package, plan.name);
  const Path marker = first_toolkit_marker(world.root);
  const bool is_essential = plan.package->traits().is_essential && mode.may_become_global;
  const InstallResult result =
      change({world, world.reporter, [&](const Path& tree, const Install& published) {
                if (contains(std::array{Kind::library, Kind::tool}, install.package->kind) &&
                    plan.adopted_from.empty() && !mode.force) {
                  require_loadable(tree, plan, world);
                }
                arrival_of(plan, mode, world.root).write(tree);
                write_activate_scripts(tree, published, world.root);
                if (is_essential &&
                    std::ranges::all_of(world.root.installs(toolkit_package()), [](auto& each) {
                      return each.is_runtime_only() && each.arrival().is_automatic;
                    })) {
                  File(marker, File::Use::append).close();
                }
              }});
  note_if_named(install, mode);
  rehash(world.root, world.own);
  report(plan, world.root.find(*plan.package, plan.name).value_or(install), result, world);
  finish_first_toolkit(install, world);
}

}  // namespace cudaenv
