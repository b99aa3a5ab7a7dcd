#include "cudaenv/manage/install/upgrade_planner.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/catalog/components.hpp"
#include "cudaenv/manage/report/check.hpp"

namespace cudaenv {
namespace {

Request request_for_version(const Package& package, const Version& version) {
  return {package, version.empty() ? "latest" : version.str()};
}

/// Other projects may select the new tree too, so it gets all that the old one has.
ComponentChoice kept_components(const CurrentInstall& now) {
  if (!now.held || now.held->name.origin().is_adopted) {
    return now.pinned;
  }
  ComponentChoice kept = now.held->choice;
  kept.with = added_components(*now.held);
  kept.include(now.pinned.with);
  if (now.pinned.profile && !holds_all_of(*now.held, {now.pinned.profile, {}, kept.without})) {
    kept.profile = now.pinned.profile;
  }
  return kept.share_of(now.request.package());
}

bool has_later_builds(const Plan& held, const Plan& offered) {
  return std::ranges::any_of(held.archives, [&](const Archive& archive) {
    const Archive* other = offered.find_archive(archive.component);
    return other != nullptr && leading_version(other->version) > leading_version(archive.version);
  });
}

}  // namespace

// gcc counts its bug-fix releases in the second number.
Version patch_series(const Package& package, const Version& version) {
  return version.first(package.kind == Kind::compiler ? 1 : 2);
}

UpgradePlanner::UpgradePlanner(const UpgradeOrder& order, const Resolver& resolver,
                               const World& world)
    : m_order(&order), m_resolver(&resolver), m_world(&world) {
  if (std::ranges::all_of(order.words, [](auto& word) { return find_package(word) != nullptr; })) {
    m_packages = packages_named(order.words);
    return;
  }
  m_named = parse_specs(order.words);
  for (const Request& request : m_named) {
    if (request.is_system_or_none() || request.pattern().origin().is_adopted) {
      throw Error(k_usage, "cannot upgrade to {}", request.title())
          .with_hint("run `cudaenv list --remote` to see the versions that can be installed");
    }
    m_packages.push_back(&request.package());
  }
}

void UpgradePlanner::leave(const Package& package) {
  std::erase(m_packages, &package);
  std::erase_if(m_named, [&](const Request& each) { return &each.package() == &package; });
}

std::optional<Resolved> UpgradePlanner::plan(const CurrentInstall& now, const Version& cuda,
                                             bool is_new_series) const {
  const Package& package = now.request.package();
  const InstallName& from = now.name();
  const bool lacks_build =
      is_new_series && package.traits().has_builds && (from.cuda.empty() || !from.loads_with(cuda));
  // A full name keeps its build, whatever the toolkit is.
  const bool keeps_build = !lacks_build && (cuda.empty() || !now.request.pattern().cuda.empty());
  const Version& served = keeps_build ? from.cuda : cuda;
  if (const Request* named = find_request(m_named, package)) {
    Resolved to = plan_release(now, *named, served);
    const bool stays_in_series = now.held && named->matches(from) && !lacks_build &&
                                 to.plan.name.provenance == from.provenance;
    return stays_in_series ? if_newer(now, std::move(to)) : to;
  }
  if (lacks_build) {
    return plan_other_build(now, cuda);
  }
  if (!contains(m_packages, &package)) {
    return std::nullopt;
  }
  if (from.origin().is_adopted) {
    m_world->reporter.note(
        fmt::format("{} {} is linked, so it is upgraded only if you name the new version.",
                    package.title, from.str()));
    return std::nullopt;
  }
  try {
    return if_newer(
        now, plan_release(now, request_for_version(package, patch_series(package, from.version)),
                          served));
  } catch (const Error& error) {
    throw_if_interrupted();
    if (error.is_out_of_reach()) {
      throw;
    }
    m_world->reporter.warn(
        Error(error.code(), "{} {} was not upgraded: {}", package.title, from.str(), error.what()));
    return std::nullopt;
  }
}

std::optional<Resolved> UpgradePlanner::if_newer(const CurrentInstall& now, Resolved to) const {
  const Plan& plan = to.plan;
  if (!now.held && now.request.matches(plan.name)) {
    m_world->reporter.note(fmt::format("{} is not installed. Run `cudaenv install` to get {}.",
                                       now.request.title(), plan.name.str()));
    return std::nullopt;
  }
  if (now.held && plan.name == now.name() && plan.name.provenance == Provenance::conda &&
      has_later_builds(*now.held, plan)) {
    m_world->reporter.note(fmt::format(
        "conda-forge has later builds of {}, under the same name. `cudaenv install {} --force` "
        "replaces it; with a lock, run `cudaenv lock --update` first.",
        plan.title(), plan.package->spec(plan.name.str())));
  }
  return plan.name.version > now.name().version ? std::optional(to) : std::nullopt;
}

// The same release if it can be had, and never one that the pin rules out by its series.
Resolved UpgradePlanner::plan_other_build(const CurrentInstall& now, const Version& cuda) const {
  const Package& package = now.request.package();
  const Version& version = now.name().version;
  for (const Version& wanted :
       distinct(std::vector{version, version.series(), now.request.version().series()})) {
    try {
      return plan_release(now, request_for_version(package, wanted), cuda);
    } catch (const Error& error) {
      if (!error.is(k_incompatible) && !error.is(k_not_offered)) {
        throw;
      }
    }
  }
  throw Error(k_incompatible, "{} has no build for CUDA {}", now.request.title(),
              cuda.series().str())
      .with_hint("upgrade the library too: `cudaenv upgrade {} {}`", cuda.series().str(),
                 package.spec("latest"))
      .with_hint("run `cudaenv list --remote {}` to see which toolkits each release is built for",
                 package.name);
}

Resolved UpgradePlanner::plan_release(const CurrentInstall& now, const Request& request,
                                      const Version& cuda) const {
  const InstallName& from = now.name();
  const bool keeps_source = (now.held || from.names_its_origin()) && !from.origin().is_adopted &&
                            m_order->source.empty() && !request.pattern().names_its_origin();
  // What the pin names has to be had. What the old tree only held may have been withdrawn.
  ComponentChoice components = kept_components(now);
  const Strings held = std::exchange(components.with, now.pinned.with);
  Requirements wanted = m_resolver->wanted;
  wanted.order.cuda =
      !cuda.empty() && request.package().traits().has_builds ? std::optional(cuda) : std::nullopt;
  wanted.packages = {{.choice = {request, Scope::command, ""},
                      .components = components,
                      .optional_components = filtered(
                          held, [&](auto& word) { return !contains(components.with, word); }),
                      .source = keeps_source ? std::optional(from.provenance) : std::nullopt,
                      .replaces = from,
                      .floor = from.version,
                      .is_named = true}};
  wanted.adds_gcc = false;  // That waits for the whole set.
  return resolve_and_report({wanted, *m_world, m_resolver->judge, m_resolver->offers}, *m_world)
      .installs.front();
}

}  // namespace cudaenv
