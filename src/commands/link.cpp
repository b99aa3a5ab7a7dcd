#include "cudaenv/commands/installing.hpp"
#include "cudaenv/commands/removing.hpp"
#include "cudaenv/install/adoption.hpp"
#include "cudaenv/install/receipt.hpp"
#include "cudaenv/install/slot.hpp"

namespace cudaenv::commands {
namespace {

std::vector<ForeignToolkit> toolkits_to_link(const LinkOptions& options, const Context& context) {
  if (options.path.empty()) {
    return discover_toolkits(context);
  }
  const auto toolkit = examine_toolkit(options.path, context.variables);
  if (!toolkit) {
    throw Error("{} is not a CUDA toolkit: {}", options.path,
                is_present(options.path) ? "it has no libcudart" : "there is no such folder")
        .with_hint("name the folder above bin/nvcc, or run `cudaenv link` alone to search");
  }
  if (is_folder(toolkit->home.path / ".cudaenv")) {
    throw Error("{} is one of cudaenv's own installs", options.path)
        .with_hint("set CUDAENV_ROOT to its root to use it");
  }
  return {*toolkit};
}

/// Linking the same folder again refreshes the links; another folder must not take the name.
void require_free_name(const Plan& plan, const Context& context) {
  for (const Plan& held : read_receipts(context.root, *plan.package)) {
    if (held.name == plan.name && held.adopted_from != plan.adopted_from &&
        is_folder(held.adopted_from)) {
      throw Error("{} is already linked, from {}", plan.title(), held.adopted_from.string())
          .with_hint("to link {} in its place, add `--force`", plan.adopted_from.string());
    }
  }
}

void link_toolkit(const ForeignToolkit& toolkit, bool force, const Context& context) {
  const auto release =
      foreign_release(toolkit, KnownReleases::load(context.root), context.variables, true);
  if (!release) {
    throw Error("nothing in {} tells which CUDA it is", toolkit.home.path.string())
        .with_hint("it needs include/cuda.h, a version file or a working nvcc");
  }
  const Workbench bench(context.root, context.console);
  FileHashes hashes;
  for (const LocalPlan& local :
       plan_adoption(toolkit, *release, bench.path(), detect_platform(context.variables))) {
    try {
      if (!force) {
        require_free_name(local.plan, context);
      }
    } catch (const Error& error) {
      if (local.plan.package->is_toolkit()) {
        throw;
      }
      context.console.note(fmt::format("note: {}", error.what()));
      continue;
    }
    install_and_report(
        local.plan,
        [&](const Installer& installer) { return installer.publish(local, true, hashes); },
        context);
  }
}

}  // namespace

void link(const LinkOptions& options, Context& context) {
  recover_from_killed_runs(context);
  const std::vector<ForeignToolkit> toolkits = toolkits_to_link(options, context);
  if (toolkits.empty()) {
    context.console.note(
        "No toolkit was found in the usual places; `cudaenv link PATH` takes any folder.");
  }
  for (const ForeignToolkit& toolkit : toolkits) {
    try {
      link_toolkit(toolkit, options.force, context);
    } catch (const Error& error) {
      if (!options.path.empty()) {
        throw;
      }
      context.console.warn(error);
    }
  }
}

}  // namespace cudaenv::commands
