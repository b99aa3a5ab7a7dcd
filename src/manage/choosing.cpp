#include "cudaenv/manage/choosing.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/manage/launching.hpp"

namespace cudaenv {
namespace {

Versions series_with_a_compiler(const std::vector<Release>& releases) {
  return distinct(filtered(releases, [](const Release& each) { return !each.runtime_only; }),
                  [](const Release& each) { return each.version.series(); });
}

std::uint32_t risk_of(const Need& library, const Version& major, Catalog& catalog) {
  constexpr std::uint32_t k_not_offered_at_all = 100;
  const auto risk = unless_failing([&] {
    const Plan plan =
        catalog.plan({.request = request_for(library), .cuda = major, .dry_run = true});
    return std::optional(catalog.source_of(plan.name).risk_of(
        *plan.package, leading_version(plan.archives.front().version)));
  });
  throw_if_interrupted();
  return risk.value_or(k_not_offered_at_all);
}

/// The source is asked only where its last list leaves something to be installed.
Versions choose_series(const Chooser& chooser, const std::vector<Need>& libraries, Catalog& catalog,
                       const World& world) {
  const Package& toolkit = toolkit_package();
  const Versions installed = installed_series(world.root);
  Versions whole = chooser.best_of(installed_series(world.root, libraries), {});
  const Versions known = series_with_a_compiler(catalog.last_list(toolkit).releases);
  if (!whole.empty() && !known.empty() && chooser.best_of(whole, known) == whole) {
    return whole;
  }
  std::map<std::pair<std::string, Version>, std::uint32_t> risks;
  const auto risk = [&](const Version& cuda) {
    std::uint32_t sum = 0;
    for (const Need& library : libraries_lacking_for(cuda, libraries, world.root)) {
      const std::pair key(library.name, cuda.first(1));
      sum += risks.contains(key) ? risks[key] : risks[key] = risk_of(library, key.second, catalog);
    }
    return sum;
  };
  try {
    return chooser.best_of(installed, series_with_a_compiler(catalog.list(toolkit).releases), risk);
  } catch (const Error& error) {
    Versions at_hand = chooser.best_of(installed, {});
    if (at_hand.empty() || !error.is_out_of_reach()) {
      throw;
    }
    world.reporter.warn(Error(k_unreachable, "{}; using what is installed", error.what()));
    return at_hand;
  }
}

Error nothing_fits(const ToolkitNeed& need, const Chooser& chooser, const Judge& judge,
                   const Catalog& catalog) {
  const std::string wanted =
      need.str().empty() ? "CUDA" : fmt::format("CUDA {} ({})", need.str(), need.reason());
  const bool is_held_back = std::ranges::any_of(judge.matrix().series(), [&](const Version& cuda) {
    return chooser.match_of(cuda) == Match::named && chooser.fit_of(cuda) == Fit::fails;
  });
  const Error error =
      chooser.can_run_what_is_named(Fit::lacks_a_gpu)
          ? Error(k_not_offered, "{} has no compiler for {}{}",
                  catalog.first_source_of(toolkit_package()).title(), wanted,
                  is_held_back ? " that this machine's driver and GPUs can run" : "")
                .with_hint(
                    "`cudaenv list --remote` shows what it has; NVIDIA's server has every release")
          : Error(k_incompatible, "this machine's driver and GPUs cannot run {}", wanted)
                .with_hint("`cudaenv driver` shows what they allow");
  return error.with_hint("to use a version anyway, name it: `cudaenv run --cuda VERSION`");
}

}  // namespace

ChosenToolkit choose_toolkit(const Needs& needs, const Choice& global, const Judge& judge,
                             Catalog& catalog, const World& world) {
  const ToolkitNeed& need = needs.cuda;
  const auto libraries =
      filtered(needs.libraries(), [&](auto& each) { return catalog.carries(*each.library()); });
  const Chooser chooser(need, judge);
  if (auto installed = chooser.choose_installed(global, libraries, world)) {
    return *installed;
  }
  const Versions best = choose_series(chooser, libraries, catalog, world);
  if (best.empty()) {
    throw nothing_fits(need, chooser, judge, catalog);
  }
  return chooser.chosen(best, world.root);
}

}  // namespace cudaenv
