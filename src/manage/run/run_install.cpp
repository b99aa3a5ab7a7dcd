#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/manage/install/execute.hpp"
#include "cudaenv/manage/install/uninstall.hpp"
#include "cudaenv/manage/run/exec.hpp"
#include "cudaenv/manage/run/run.hpp"
#include "cudaenv/manage/run/run_libraries.hpp"

namespace cudaenv {
namespace {

void mention_unfetched(const Needs& needs, const Resolution& resolution, const World& world) {
  Strings unfetched;
  for (const Need& need : needs.parts) {
    const bool is_planned = std::ranges::any_of(resolution.installs, [&](const Resolved& each) {
      return each.plan.package == need.library() || contains(each.plan.components, need.name);
    });
    if (!is_planned && !need.is_in_every_toolkit() &&
        (!need.excuse.empty() || need.library() != nullptr)) {
      unfetched.push_back(
          fmt::format("{} ({})", need.name,
                      need.excuse.empty() ? need.evidence.place() + " uses it" : need.excuse));
    }
  }
  if (!unfetched.empty()) {
    world.reporter.note(
        fmt::format("Not downloading {}. To add one, use `--with NAME`.", join(unfetched, ", ")));
  }
}

void mention_unknown_architectures(const Selection& selection, const Plan& toolkit,
                                   const Matrix& matrix, const World& world) {
  const Strings known = collect(matrix.targets_of(toolkit.name.version), target_number);
  for (const std::string& architecture : selection.architectures) {
    if (!contains(known, leading_version(architecture).str())) {
      world.reporter.warn(
          Error(k_incompatible, "{} cannot compile for sm_{}", toolkit.title(), architecture)
              .with_hint("change the `arch` line in {}, or choose another toolkit", k_pin_name));
    }
  }
}

void mention_lack_of_nvcc(const Selection& selection, const Plan& toolkit, const World& world) {
  if (toolkit.choice.profile == Profile::runtime &&
      selection.components.profile != Profile::runtime) {
    world.reporter.warn(
        Error(k_no_compiler, "{} has no nvcc, so it can run programs but not build them",
              toolkit.title())
            .with_hint("to build, use another version, or run `cudaenv install {} --source nvidia`",
                       toolkit.name.version.series().str()));
  }
}

/// Fetches the libraries that the command's programs lack, and returns their installs.
std::vector<Resolved> fetch_libraries(const Resolution& selected, const Resolver& resolver,
                                      const World& world) {
  const RuntimeLibraries missing = Launch(selected, resolver, world).missing();
  if (missing.empty()) {
    return {};
  }
  Resolution resolution;
  try {
    resolution = resolve_downloads(missing, selected, resolver);
  } catch (const Error& error) {
    throw_if_interrupted();
    // One that is too old is still worth a try.
    if (!Launch(selected, resolver, world, true).missing().empty()) {
      throw for_lack_of(missing, error);
    }
  }
  if (resolution.needs_downloads()) {
    world.reporter.note(describe_needs(missing) + ".");
  }
  if (!resolver.wanted.order.dry_run) {
    recover_from_killed_runs(world);
  }
  const Requirements own{.order = resolver.wanted.order, .is_for_run = true};
  execute(resolution, {own, resolver.inventory, resolver.judge, resolver.offers}, world);
  return resolution.installs;
}

}  // namespace

std::variant<int, std::vector<Resolved>> install_and_run(const RunRequest& request,
                                                         const World& world) {
  unwind_on_interrupt();
  const Order& order = request.order;
  // No download brings a file of the project's.
  if (!order.dry_run && !request.command.empty() && request.command.front().starts_with("./")) {
    with_program_found(request.command, world.variables);
  }
  Catalog catalog(world, order.source, world.reporter);
  const LazyJudge judge = lazy_judge(world);
  const Requirements wanted = requirements_for_run(order, request.command, judge, world);
  const Resolver resolver{wanted, world, judge, catalog};
  Resolution resolution = resolve_and_report(resolver, world);
  require_same_toolkit_in_build_folder(resolution, resolver);
  if (!wanted.workload.needs.empty()) {
    const Launch before(resolution, resolver, world);
    require_runnable(before.libraries, before.selection, judge);
  }
  announce_run(resolution, world);
  if (order.dry_run || resolution.needs_downloads()) {
    mention_unfetched(wanted.needs, resolution, world);
    report_verdict(resolution.installs, judge(), world);
    if (const Resolved* toolkit = resolution.toolkit()) {
      mention_unknown_architectures(*wanted.selection, toolkit->plan, judge().matrix(), world);
      if (wanted.workload.builds) {
        mention_lack_of_nvcc(*wanted.selection, toolkit->plan, world);
      }
    }
    if (!order.dry_run) {
      recover_from_killed_runs(world);
    }
  }
  const auto titles = [&] {
    return collect(resolution.installs, [](auto& each) { return each.plan.title(); });
  };
  const Strings announced = titles();
  execute(resolution, resolver, world);
  throw_if_interrupted();
  const std::vector<Resolved> libraries = fetch_libraries(resolution, resolver, world);
  throw_if_interrupted();
  if (order.dry_run) {
    std::vector<Resolved> all = filtered(resolution.all(), [&](const Resolved& each) {
      return !contains(libraries, each.install.prefix,
                       [](auto& other) { return other.install.prefix; });
    });
    append(all, libraries);
    return all;
  }
  if (titles() != announced) {
    announce_run(resolution, world);
  }
  return launch(request, Launch(resolution, resolver, world, true), resolution, resolver, world);
}

}  // namespace cudaenv
