#include "cudaenv/catalog/components.hpp"
#include "cudaenv/resolve/inventory.hpp"
#include "cudaenv/resolve/lock.hpp"
#include "cudaenv/resolve/resolution.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

/// Whether the source that is asked first could have nothing newer for the request.
bool is_newest_possible(const Plan& match, const Request& request, const Offers& offers) {
  return match.name == request.pattern() || request.version().size() >= 3 ||
         (match.package == &gcc_package() && !request.version().empty()) ||
         (match.name.version == request.version() && match.name.provenance == Provenance::conda &&
          match.package->traits().has_components && match.source == offers.order().front());
}

bool can_be_added_to(const InstallName& name, const Offers& offers) {
  return name.names_its_origin() || contains(offers.order(), name.origin().name);
}

/// An adopted toolkit serves a project as it is.
bool serves(const Plan& receipt, const Want& want) {
  return !want.reinstall &&
         (receipt.name.origin().is_adopted || holds_all_of(receipt, want.choice));
}

/// The receipt of the install that selection would take, unless the sources rule it out.
std::optional<Plan> installed_match(Want& want, const Resolver& resolver) {
  const auto& [wanted, inventory, judge, offers] = resolver;
  const Order& order = wanted.order;
  for (const Install& install : usable_installs(want.request, want.cuda, inventory.root)) {
    const Origin& origin = install.name.origin();
    // Whoever asks for an install wants their own, and the very build.
    const bool is_makeshift = origin.is_adopted || (want.cuda && !install.name.serves(*want.cuda));
    if ((is_makeshift && (!order.keep_installed || want.reinstall)) ||
        (!order.source.empty() && !contains(offers.order(), origin.name))) {
      continue;
    }
    // What was fetched for a prebuilt program does not stand in for a toolkit.
    const bool wants_nvcc = wanted.is_for_run
                                ? wanted.workload.builds
                                : wanted.adds_to_toolkit && install.arrival().is_automatic;
    if (wants_nvcc && !want.choice.profile && install.is_runtime_only() &&
        install.name.version.part(0) >= origin.first_major_with_compiler) {
      want.choice.profile = wanted.default_profile;
    }
    auto receipt = unless_failing([&] { return std::optional(read_receipt(install)); });
    if (!receipt && wanted.is_for_run) {
      // Nothing can be added to it, but it still builds.
      want.choice = {};
      return Plan{install.package, install.name, origin.name};
    }
    if (!receipt || serves(*receipt, want) || can_be_added_to(install.name, offers)) {
      return receipt;
    }
  }
  return std::nullopt;
}

Plan plan_want(Want want, const Requirement& requirement, const Resolver& resolver,
               std::vector<Error>& warnings) {
  const auto& [wanted, inventory, judge, offers] = resolver;
  const auto match =
      requirement.replaces || !want.below.empty() ? std::nullopt : installed_match(want, resolver);
  const bool is_enough = match && serves(*match, want);
  if (match && (wanted.order.keep_installed || is_newest_possible(*match, want.request, offers))) {
    if (is_enough) {
      return *match;
    }
    want.request = Request(*match->package, match->name.str());
    want.source = match->name.provenance;
  }
  want.receipts = filtered(read_receipts(inventory.root, want.request.package()),
                           [&](const Plan& each) { return each.name != requirement.replaces; });
  try {
    // Another source's copy of a series that is installed would be of no use.
    return offers.plan(
        want, !is_enough || !match->name.origin().is_original || want.request.version().size() < 2);
  } catch (const Error& error) {
    if (!is_enough || !(error.is_out_of_reach() || error.is(k_storage))) {
      throw;
    }
    warnings.push_back(Error(k_unreachable, "{}; there may be a newer release", error.what()));
    return *match;
  }
}

std::optional<Plan> unless_not_offered(const std::function<Plan()>& plan) {
  try {
    return plan();
  } catch (const Error& error) {
    if (!error.is(k_not_offered) && !error.is(k_incompatible)) {
      throw;
    }
    return std::nullopt;
  }
}

/// The shared library may be there where the static one is not.
Strings without_lacking(const Strings& words, const Strings& lacking) {
  const auto instead = [&](const std::string& word) {
    return contains(lacking, word) ? replace_all(word, "_static", "") : word;
  };
  return filtered(collect(words, instead), [&](auto& word) { return !contains(lacking, word); });
}

/// Locks, mirrors, upgrades and reinstalls are to have the source's newest builds.
bool may_skip_index(const Resolved& resolved, const Requirements& wanted) {
  const Requirement& requirement = resolved.requirement;
  return (wanted.is_for_run || wanted.adds_to_toolkit) && !wanted.is_for_mirror &&
         !resolved.reinstall && !requirement.replaces && !requirement.needs_index;
}

/// Fills in the plan, and what it lacks.
void plan_unlocked(Resolved& result, const std::optional<Version>& cuda, const Resolver& resolver) {
  Requirement& requirement = result.requirement;
  const Order& order = resolver.wanted.order;
  Strings& optional = requirement.optional_components;
  const auto plan_with = [&](const Request& request, const Strings& words) {
    Want want{.request = request,
              .cuda = cuda,
              .choice = requirement.components,
              .reinstall = result.reinstall,
              .dry_run = order.dry_run,
              .may_skip_index = may_skip_index(result, resolver.wanted),

              .insists_on_static = !words.empty(),
              .below = requirement.below,
              .source = requirement.source,
              .default_profile = resolver.wanted.default_profile};
    want.choice.need(words);
    if (const InstallName* kept = find_first(requirement.preferred, [&](const InstallName& name) {
          return request.matches(name) && (!cuda || name.loads_with(*cuda)) && want.below.empty();
        })) {
      want.request = Request(request.package(), kept->str());
      want.source = kept->origin().is_adopted ? want.source : kept->provenance;
    }
    return plan_want(want, requirement, resolver, result.warnings);
  };
  const Request& first = requirement.choice.request;
  const auto& selected = requirement.choice.install;
  if (const auto installs = optional.empty() ? std::vector<Install>()
                            : selected && first.matches(selected->name)
                                ? std::vector{*selected}
                                : usable_installs(first, cuda, resolver.inventory.root);
      !installs.empty() && order.source.empty() && !requirement.replaces) {
    optional =
        without_lacking(optional, known_to_lack(installs.front().name, resolver.inventory.root));
  }
  Specs requests{first};
  append(requests, requirement.alternatives);
  for (const Request& request : optional.empty() && requests.size() == 1 ? Specs() : requests) {
    if (auto plan = unless_not_offered([&] { return plan_with(request, optional); })) {
      result.plan = std::move(*plan);
      return;
    }
  }
  result.plan = plan_with(first, {});
  for (std::size_t index = 0; index < optional.size();) {
    if (unless_not_offered([&] { return plan_with(first, {optional[index]}); })) {
      ++index;
    } else {
      result.lacking.push_back(optional[index]);
      optional = without_lacking(optional, result.lacking);
    }
  }
  if (!result.lacking.empty()) {
    result.warnings.push_back(Error(k_not_offered, "{} has no {}; continuing without it",
                                    result.plan.title(), enumerate(result.lacking, "or")));
    result.plan = plan_with(first, optional);
  }
}

/// The user's copy hides the site's from their other projects, so it needs all that one has.
void include_site_components(Resolved& result, const Plan& site, const Resolver& resolver) {
  Requirement& requirement = result.requirement;
  Strings more = added_components(site);
  append(more, site.components);
  std::erase_if(more, [&](auto& word) { return contains(result.plan.components, word); });
  if (!more.empty()) {
    requirement.choice.request = result.install.request();
    requirement.components = result.plan.choice;
    requirement.optional_components = distinct(more);
    plan_unlocked(result, {}, resolver);
    result.missing = result.plan.archives;
  }
  if (requirement.choice.locked) {
    require_same_archives(result.plan, *requirement.choice.locked);
  }
}

}  // namespace

Resolved resolve_package(const Requirement& requirement, const std::optional<Version>& cuda,
                         const Resolver& resolver) {
  const Root& root = resolver.inventory.root;
  const Order& order = resolver.wanted.order;
  const Choice& choice = requirement.choice;
  if (choice.problem && choice.request.pattern().origin().is_adopted) {
    throw Error(*choice.problem);
  }
  Resolved result{.requirement = requirement,

                  .reinstall = order.force};
  if (choice.locked && (!cuda || choice.locked->name.loads_with(*cuda))) {
    result.plan = plan_locked(*choice.locked, order, resolver.offers, root);
  } else {
    plan_unlocked(result, cuda, resolver);
  }
  result.install = root.install(requirement.package(), result.plan.name);
  // What a project has fetched for itself does not stand in for the profile that `install` gives.
  if (requirement.is_named && !order.keep_installed && order.components.empty() &&
      !requirement.components.profile && result.plan.choice.profile == Profile::minimal &&
      result.install.arrival().is_automatic) {
    result.requirement.components.profile = resolver.wanted.default_profile;
    plan_unlocked(result, cuda, resolver);
  }
  result.missing = archives_to_fetch(result.plan, result.reinstall, root);
  const auto held = root.find(requirement.package(), result.plan.name);
  if (held && result.missing.empty()) {
    result.install = *held;
  } else if (held && held->shared && !result.reinstall) {
    include_site_components(result, read_receipt(*held), resolver);
  }
  if (!result.lacking.empty() && !can_be_added_to(result.plan.name, resolver.offers)) {
    result.lacking.clear();  // Its own source has not been asked.
  }
  return result;
}

}  // namespace cudaenv
