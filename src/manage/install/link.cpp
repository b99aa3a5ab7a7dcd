#include "cudaenv/manage/install/link.hpp"

#include "cudaenv/install/adoption.hpp"
#include "cudaenv/install/transaction.hpp"
#include "cudaenv/manage/install/publish.hpp"
#include "cudaenv/manage/install/uninstall.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

std::vector<ForeignToolkit> toolkits_to_link(const std::string& path, const World& world) {
  if (path.empty()) {
    return discover_toolkits(deactivate(world.variables));
  }
  const auto toolkit = examine_toolkit(path, world.variables);
  if (!toolkit) {
    throw Error(k_bad_file, "{} is not a CUDA toolkit: {}", path,
                venv_at(path)      ? "it has no wheel of NVIDIA's libraries, nor nvcc"
                : is_present(path) ? "it has no cudart library"
                                   : "there is no such folder")
        .with_hint("name the folder above bin/nvcc, or run `cudaenv link` alone to search");
  }
  if (is_folder(toolkit->home.path / ".cudaenv")) {
    throw Error(k_refused, "{} is one of cudaenv's own installs", path)
        .with_hint("to use it, set CUDAENV_ROOT to the folder that contains its `versions` folder");
  }
  return {*toolkit};
}

/// Linking the same folder again refreshes the links; another folder must not take the name.
void require_free_name(const Plan& plan, const World& world) {
  for (const Plan& held : read_receipts(world.root, *plan.package)) {
    if (held.name == plan.name && held.adopted_from != plan.adopted_from &&
        is_folder(held.adopted_from)) {
      throw Error(k_refused, "{} is already linked, from {}", plan.title(),
                  held.adopted_from.string())
          .with_hint("to link {} in its place, add `--force`", plan.adopted_from.string());
    }
  }
}

void publish_links(const std::vector<LocalPlan>& plans, bool force, const World& world) {
  FileHashes hashes;
  for (const LocalPlan& local : plans) {
    try {
      if (!force) {
        require_free_name(local.plan, world);
      }
    } catch (const Error& error) {
      if (local.plan.package->traits().is_essential) {
        throw;
      }
      world.reporter.note(fmt::format("note: {}", error.what()));
      continue;
    }
    install_and_report(
        local.plan, {.force = force},
        [&](const Installer& installer) { return installer.publish(local, true, hashes); }, world);
  }
}

void link_toolkit(const ForeignToolkit& toolkit, bool force, const World& world) {
  const auto release =
      foreign_release(toolkit, KnownReleases::load(world.root), world.variables, true);
  if (!release) {
    throw Error(k_bad_file, "cannot tell which CUDA {} is", toolkit.home.path.string())
        .with_hint("it needs include/cuda.h, a version file or a working nvcc");
  }
  const ScratchLock scratch(world.root, world.reporter);
  publish_links(plan_adoption(toolkit, *release, scratch.path(), detect_platform(world.variables)),
                force, world);
}

/// Only from CUDA 13 do wheels have nvcc. Returns whether anything was linked.
bool link_wheels(const Venv& venv, bool force, const World& world) {
  bool has_toolkit = false;
  for (const Path& folder : wheel_folders(venv.site_packages.front())) {
    if (const auto toolkit = is_file(folder / "bin/nvcc") ? examine_toolkit(folder, world.variables)
                                                          : std::nullopt) {
      link_toolkit(*toolkit, force, world);
      has_toolkit = true;
    }
  }
  const ScratchLock scratch(world.root, world.reporter);
  const std::vector<LocalPlan> libraries = plan_wheel_adoption(venv, scratch.path());
  publish_links(libraries, force, world);
  if (!has_toolkit && !libraries.empty()) {
    world.reporter.note(
        "Its wheels have no nvcc. To get a toolkit that goes with them, run `cudaenv install`.");
  }
  return has_toolkit || !libraries.empty();
}

}  // namespace

void adopt_toolkits(const std::string& path, bool force, const World& world) {
  recover_from_killed_runs(world);
  const auto venv = path.empty() ? std::nullopt : venv_at(real_path(path));
  if (venv && !k_own_system.is_posix) {
    throw Error(k_unsupported,
                "a venv cannot be linked on Windows, because cudaenv makes no symbolic links there")
        .with_hint("install its wheels with `cudaenv install --from FILE`");
  }
  // A conda environment may hold both wheels and a toolkit of its own.
  if (venv && link_wheels(*venv, force, world) && !examine_toolkit(path, world.variables)) {
    return;
  }
  const std::vector<ForeignToolkit> toolkits = toolkits_to_link(path, world);
  if (toolkits.empty()) {
    world.reporter.note(
        "No toolkit was found in the usual places. To add one from another folder, run `cudaenv "
        "link PATH`.");
  }
  for (const ForeignToolkit& toolkit : toolkits) {
    const auto link = [&] { link_toolkit(toolkit, force, world); };
    path.empty() ? world.reporter.warn_on_error(link) : link();
  }
}

}  // namespace cudaenv
