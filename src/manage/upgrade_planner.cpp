#include "cudaenv/manage/upgrade_planner.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/catalog/components.hpp"
#include "cudaenv/catalog/resolve.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

Request request_for(const Package& package, const Version& version) {
  return {package, version.empty() ? "latest" : version.str()};
}

/// Other projects may select the new tree too, so it gets all that the old one has.
ComponentChoice kept_components(const Standing& now) {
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

UpgradePlanner::UpgradePlanner(const UpgradeOrder& order, Catalog& catalog, const World& world)
    : m_order(&order), m_catalog(&catalog), m_world(&world) {
  if (std::ranges::all_of(order.words, [](auto& word) { return find_package(word) != nullptr; })) {
    m_packages = packages_named(order.words);
    return;
  }
  m_named = parse_specs(order.words);
  for (const Request& request : m_named) {
    if (request.steps_aside() || request.pattern().origin().is_adopted) {
      throw Error(k_usage, "{} is not something to upgrade to", request.title())
          .with_hint("`cudaenv list --remote` shows what is");
    }
    m_packages.push_back(&request.package());
  }
}

void UpgradePlanner::leave(const Package& package) {
  std::erase(m_packages, &package);
  std::erase_if(m_named, [&](const Request& each) { return &each.package() == &package; });
}

std::optional<Plan> UpgradePlanner::plan(const Standing& now, const Version& cuda,
                                         bool is_new_series) const {
  const Package& package = now.request.package();
  const InstallName& from = now.name();
  const bool lacks_build =
      is_new_series && package.traits().has_builds && (from.cuda.empty() || !from.loads_with(cuda));
  // A full name keeps its build, whatever the toolkit is.
  const bool keeps_build = !lacks_build && (cuda.empty() || !now.request.pattern().cuda.empty());
  const Version& served = keeps_build ? from.cuda : cuda;
  if (const Request* named = find_request(m_named, package)) {
    Plan plan = plan_release(now, *named, served);
    const bool stays_in_series =
        now.held && named->matches(from) && !lacks_build && plan.name.provenance == from.provenance;
    return stays_in_series ? if_newer(now, std::move(plan)) : plan;
  }
  if (lacks_build) {
    return plan_other_build(now, cuda);
  }
  if (!contains(m_packages, &package)) {
    return std::nullopt;
  }
  if (from.origin().is_adopted) {
    m_world->reporter.note(fmt::format("{} {} is linked; it moves only to a version that you name.",
                                       package.title, from.str()));
    return std::nullopt;
  }
  try {
    return if_newer(
        now, plan_release(now, request_for(package, patch_series(package, from.version)), served));
  } catch (const Error& error) {
    throw_if_interrupted();
    if (error.is_out_of_reach()) {
      throw;
    }
    m_world->reporter.warn(
        Error(error.code(), "{} {} stays as it is: {}", package.title, from.str(), error.what()));
    return std::nullopt;
  }
}

std::optional<Plan> UpgradePlanner::if_newer(const Standing& now, Plan plan) const {
  if (!now.held && now.request.matches(plan.name)) {
    m_world->reporter.note(fmt::format("{} is not installed; `cudaenv install` gets {}.",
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
  return plan.name.version > now.name().version ? std::optional(plan) : std::nullopt;
}

// The same release if it can be had, and never one that the pin rules out by its series.
Plan UpgradePlanner::plan_other_build(const Standing& now, const Version& cuda) const {
  const Package& package = now.request.package();
  const Version& version = now.name().version;
  for (const Version& wanted :
       distinct(std::vector{version, version.series(), now.request.version().series()})) {
    try {
      return plan_release(now, request_for(package, wanted), cuda);
    } catch (const Error& error) {
      if (!error.is(k_incompatible) && !error.is(k_not_offered)) {
        throw;
      }
    }
  }
  throw Error(k_incompatible, "{} has no build for CUDA {}", now.request.title(),
              cuda.series().str())
      .with_hint("move it too: `cudaenv upgrade {} {}`", cuda.series().str(),
                 package.spec("latest"))
      .with_hint("`cudaenv list --remote {}` shows each release's toolkits", package.name);
}

Plan UpgradePlanner::plan_release(const Standing& now, const Request& request,
                                  const Version& cuda) const {
  const InstallName& from = now.name();
  const bool keeps_source = (now.held || from.names_its_origin()) && !from.origin().is_adopted &&
                            m_order->source.empty() && !request.pattern().names_its_origin();
  Want want{.request = request, .choice = kept_components(now), .dry_run = m_order->dry_run};
  if (!cuda.empty() && request.package().traits().has_builds) {
    want.cuda = cuda;
  }
  want.receipts = filtered(read_receipts(m_world->root, request.package()),
                           [&](const Plan& each) { return each.name != from; });
  const auto plan_with = [&](const Strings& words) {
    Want tried = want;
    tried.choice.with = words;
    return keeps_source ? resolve(m_catalog->source_of(from), tried) : m_catalog->plan(tried);
  };
  try {
    return plan_with(want.choice.with);
  } catch (const Error& error) {
    if (!error.is(k_not_offered)) {
      throw;
    }
  }
  // What the pin names has to be had. What the old tree only held may have been withdrawn.
  const Plan bare = plan_with(now.pinned.with);
  const Strings lost = filtered(want.choice.with, [&](const std::string& word) {
    return !unless_failing([&] { return std::optional(plan_with({word})); });
  });
  m_world->reporter.warn(Error(k_not_offered, "{} has no {}", bare.title(), enumerate(lost, "or")));
  return plan_with(filtered(want.choice.with, [&](auto& word) { return !contains(lost, word); }));
}

}  // namespace cudaenv
