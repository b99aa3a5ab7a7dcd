#include "cudaenv/model/library_name.hpp"
#include "cudaenv/resolve/runtime.hpp"

namespace cudaenv {
namespace {

std::string owner_of_need(const RuntimeLibrary& library) {
  return read_library_name(library.need.name).owner;
}

/// The newest first, as those have all the symbols of the earlier ones. But NVRTC makes PTX, which
/// the driver has to know, and an old driver cannot read the newest kernels.
std::vector<Version> series_to_try(const Version& cuda, bool makes_ptx, const Resolver& resolver) {
  const Judge& judge = resolver.judge();
  std::vector<Version> series = filtered(
      distinct(resolver.offers.list(toolkit_package()).releases,
               [](auto& each) { return each.version.series(); }),
      [&](const Version& each) {
        return each.starts_with(cuda) &&
               obstacles_to_running(each, {}, resolver.wanted.selection.value(), judge).empty();
      });
  std::ranges::sort(series, std::greater());
  const auto ceiling = driver_ceiling(judge.machines().front(), judge.matrix());
  std::ranges::stable_partition(series, [&](const Version& each) {
    const Subject runtime{.cuda = each, .has_compiler = false};
    return (!makes_ptx || !ceiling || each <= *ceiling) &&
           !contains(judge_clashes({runtime, judge.machines().front(), judge.matrix()}),
                     "driver-clash", &Finding::code);
  });
  return series.empty() ? std::vector{cuda} : series;
}

ComponentChoice only_libraries(const Strings& components) {
  ComponentChoice choice{Profile::runtime, {}, {}};
  Strings kept = components;
  for (const std::string& name : components) {
    append(kept, recognise_component(name)->needs);
  }
  for (const Component& each : known_components()) {
    choice.exclude(each.role == Role::library && !contains(kept, each.name) ? Strings{each.name}
                                                                            : Strings());
  }
  choice.include(components);
  return choice;
}

bool is_extensible(const Install& toolkit) {
  return !toolkit.shared && !toolkit.name.origin().is_adopted;
}

Resolved resolve_components(const RuntimeLibraries& missing, const Resolution& selected,
                            const Resolver& resolver) {
  const Version& cuda = missing.front().cuda;
  const Strings components = distinct(missing, owner_of_need);
  const Resolved* toolkit = selected.toolkit();
  const bool is_of_selected = toolkit != nullptr && toolkit->plan.name.version.starts_with(cuda);
  if (is_of_selected && toolkit->requirement.choice.locked) {
    throw Error(k_lock_mismatch, "{} does not list {}", k_lock_name, enumerate(components))
        .with_hint("run `cudaenv local --with {} && cudaenv lock`", join(components, ","));
  }
  if (is_of_selected && is_extensible(toolkit->install) &&
      std::ranges::all_of(missing, [](auto& each) { return each.lacking.empty(); })) {
    Requirement same = toolkit->requirement;
    same.components.need(components);
    return resolve_package(same, {}, resolver);
  }
  const bool makes_ptx = std::ranges::any_of(missing, [](auto& each) {
    return owner_of_need(each) == "cuda_nvrtc" && !each.is_companion;
  });
  std::optional<Error> first;
  for (const Version& series : series_to_try(cuda, makes_ptx, resolver)) {
    const auto installs = filtered(
        resolver.inventory.root.matching({toolkit_package(), series.str()}), is_extensible);
    const Requirement requirement{
        {installs.empty() ? Request(toolkit_package(), series.str()) : installs.front().request(),
         Scope::run, ""},
        installs.empty() ? only_libraries(components)
                         : ComponentChoice{std::nullopt, components, {}}};
    try {
      // What is linked, or the site's, has been looked at, and nothing can be added to it.
      const Requirements own{.order = {.source = resolver.wanted.order.source,
                                       .keep_installed = !installs.empty(),
                                       .dry_run = resolver.wanted.order.dry_run}};
      return resolve_package(requirement, {},
                             {own, resolver.inventory, resolver.judge, resolver.offers});
    } catch (const Error& error) {
      if (!error.is(k_not_offered)) {
        throw;
      }
      first = first.value_or(error);
    }
  }
  throw Error(first.value());
}

Resolved resolve_library(const RuntimeLibrary& missing, const Version& cuda,
                         const Resolver& resolver) {
  const auto [owner, number] = read_library_name(missing.need.name);
  const Package& package = require_package(owner);
  const Version major = package.version_macros.empty() ? Version() : number.first(1);
  // The newest may have dropped this machine's GPUs.
  const std::vector<Version> ranked =
      filtered(unless_failing([&] {
                 return owner == "cudnn" ? resolver.judge().recommend({cuda}, {}).cudnns
                                         : std::vector<Version>();
               }),
               [&](const Version& each) { return each.starts_with(major); });
  Specs requests =
      collect(ranked, [&](const Version& each) { return Request(package, each.str()); });
  requests.emplace_back(package, major.empty() ? "latest" : major.str());
  // An installed one has been passed over for a reason.
  const Requirements own{
      .order = {.source = resolver.wanted.order.source, .dry_run = resolver.wanted.order.dry_run},
      .is_for_run = true};
  return resolve_package({.choice = {requests.front(), Scope::run, ""},
                          .components = {std::nullopt, {}, {"static"}},
                          .alternatives = {requests.begin() + 1, requests.end()}},
                         cuda, {own, resolver.inventory, resolver.judge, resolver.offers});
}

/// More is built for CUDA 12 than for any other.
Version likely_cuda(const Resolver& resolver) {
  const std::vector<Version> majors{Version("12"), Version("13"), Version("11")};
  const Version* running = find_first(majors, [&](const Version& each) {
    return obstacles_to_running(each, {}, resolver.wanted.selection.value(), resolver.judge())
        .empty();
  });
  return running != nullptr ? *running : majors.front();
}

}  // namespace

Resolution resolve_downloads(const RuntimeLibraries& libraries, const Resolution& selected,
                             const Resolver& resolver) {
  RuntimeLibraries missing = filtered(libraries, std::mem_fn(&RuntimeLibrary::is_missing));
  for (RuntimeLibrary& each : missing) {
    each.cuda = each.cuda.empty() ? likely_cuda(resolver) : each.cuda;
  }
  Resolution resolution;
  for (const Version& cuda : distinct(missing, &RuntimeLibrary::cuda)) {
    RuntimeLibraries own = filtered(missing, [&](auto& each) { return each.cuda == cuda; });
    const auto packages = std::ranges::stable_partition(
        own, [](auto& each) { return find_package(owner_of_need(each)) == nullptr; });
    Version series;
    if (packages.begin() != own.begin()) {
      series =
          resolution.installs
              .emplace_back(resolve_components({own.begin(), packages.begin()}, selected, resolver))
              .plan.name.version.series();
    }
    Strings done;
    for (const RuntimeLibrary& library : packages) {
      const Resolved* pending = selected.find(require_package(owner_of_need(library)));
      const bool is_coming =
          pending != nullptr && !pending->missing.empty() && resolver.wanted.order.dry_run;
      if (!is_coming && !contains(done, owner_of_need(library))) {
        done.push_back(owner_of_need(library));
        series = series.empty() ? series_to_try(cuda, false, resolver).front() : series;
        resolution.installs.push_back(resolve_library(library, series, resolver));
      }
    }
  }
  return resolution;
}

}  // namespace cudaenv
