#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/resolve/resolution.hpp"
#include "cudaenv/resolve/series_ranking.hpp"
#include "cudaenv/store/file_versions.hpp"

namespace cudaenv {
namespace {

std::string reason_for(const Choice& toolkit, const Situation& situation) {
  const Path file = toolkit.locked ? lock_file_beside(toolkit.origin) : Path(toolkit.origin);
  switch (toolkit.scope) {
    case Scope::command: return "--cuda asks for it";
    case Scope::shell: return toolkit.origin + " selects it";
    case Scope::project:
      return (file.parent_path() == situation.directory ? file.filename().string()
                                                        : situation.display(file)) +
             " pins it";
    case Scope::run: return "the last run in this project used it";
    case Scope::fallback: return k_compiles_nothing;
    case Scope::user: break;
  }
  return "it is your global choice";
}

Request request_of(const Version& series) { return {toolkit_package(), series.str()}; }

/// From a source that the user allows, in the order in which they are selected.
std::vector<Install> allowed_installs(const Request& request, const Resolver& resolver) {
  return filtered(usable_installs(request, {}, resolver.inventory.root), [&](const Install& each) {
    return resolver.wanted.order.source.empty() ||
           contains(resolver.offers.order(), each.name.origin().name);
  });
}

Version series_of(const Install& toolkit) { return toolkit.name.version.series(); }

std::vector<Need> libraries_lacking_for(const Version& cuda, const Resolver& resolver) {
  return filtered(resolver.wanted.needs.libraries(), [&](const Need& need) {
    return usable_installs({*need.library(), "latest"}, cuda, resolver.inventory.root).empty() &&
           resolver.offers.carries(*need.library());
  });
}

std::uint32_t risk_of(const Need& library, const Version& major, Offers& offers) {
  constexpr std::uint32_t k_not_offered_at_all = 100;
  const auto risk = unless_failing([&] {
    const Plan plan =
        offers.plan({.request = request_for(library), .cuda = major, .dry_run = true}, true);
    return std::optional(offers.source_of(plan.name).risk_of(
        *plan.package, leading_version(plan.archives.front().version)));
  });
  throw_if_interrupted();
  return risk.value_or(k_not_offered_at_all);
}

/// A source is asked only where no install is ideal, and has the project's libraries.
Versions best_series(const SeriesRanking& ranking, const Versions& installed,
                     const Resolver& resolver, Resolution& resolution) {
  Versions whole = ranking.best_of(filtered(installed,
                                            [&](const Version& cuda) {
                                              return ranking.is_ideal(cuda) &&
                                                     libraries_lacking_for(cuda, resolver).empty();
                                            }),
                                   {});
  if (!whole.empty()) {
    return whole;
  }
  std::map<std::pair<std::string, Version>, std::uint32_t> risks;
  const auto risk = [&](const Version& cuda) {
    std::uint32_t sum = 0;
    for (const Need& library : libraries_lacking_for(cuda, resolver)) {
      const std::pair key(library.name, cuda.first(1));
      sum += risks.contains(key) ? risks[key]
                                 : risks[key] = risk_of(library, key.second, resolver.offers);
    }
    return sum;
  };
  try {
    return ranking.best_of(installed, offered_series(resolver.offers), risk);
  } catch (const Error& error) {
    Versions at_hand = ranking.best_of(installed, {});
    if (at_hand.empty() || !error.is_out_of_reach()) {
      throw;
    }
    resolution.warnings.push_back(
        Error(k_unreachable, "{}; using an installed toolkit instead", error.what()));
    return at_hand;
  }
}

Error nothing_fits(const ToolkitNeed& need, const SeriesRanking& ranking, const Judge& judge,
                   const Offers& offers) {
  const std::string wanted =
      need.str().empty() ? "CUDA" : fmt::format("CUDA {} ({})", need.str(), need.reason());
  const bool is_held_back = std::ranges::any_of(judge.matrix().series(), [&](const Version& cuda) {
    return ranking.match_of(cuda) == Match::named && ranking.fit_of(cuda) == Fit::fails;
  });
  const Error error =
      ranking.can_run_what_is_named(Fit::lacks_a_gpu)
          ? Error(k_not_offered, "{} has no compiler for {}{}", offers.title_for(toolkit_package()),
                  wanted, is_held_back ? " that this machine's driver and GPUs can run" : "")
                .with_hint(
                    "run `cudaenv list --remote` to see what this source has; NVIDIA's server has "
                    "every release")
          : Error(k_incompatible, "this machine's driver and GPUs cannot run {}", wanted)
                .with_hint("run `cudaenv driver` to see which CUDA versions they support");
  return error.with_hint("to use a version anyway, name it: `cudaenv run --cuda VERSION`");
}

/// What makes a toolkit that is not ideal the right one. While this stays the same, so does that.
std::string basis_of(const Version& cuda, const ToolkitNeed& need, const SeriesRanking& ranking) {
  return ranking.is_ideal(cuda)
             ? "ideal"
             : fingerprint(fmt::format("{} {} {} {} {}", need.str(), need.binds,
                                       ranking.match_of(cuda) == Match::ruled_out,
                                       static_cast<int>(ranking.fit_of(cuda)),
                                       ranking.can_run_what_is_named(Fit::runs)));
}

const Install* last_runs_toolkit(const std::vector<Install>& installs, const SeriesRanking& ranking,
                                 const Resolver& resolver) {
  ProjectRecord last = resolver.wanted.last_run.value();
  const Request* ran = find_request(last.ran, toolkit_package());
  const Install* kept =
      ran != nullptr ? find_by(installs, ran->pattern(), &Install::name) : nullptr;
  return kept != nullptr &&
                 contains(Strings{"ideal", last.basis["cuda"]},
                          basis_of(series_of(*kept), resolver.wanted.needs.cuda, ranking))
             ? kept
             : nullptr;
}

/// Unless the files or the machine speak against it. One that is no install is the system's.
std::optional<Request> toolkit_of_build_folder(const std::vector<Install>& installs,
                                               const SeriesRanking& ranking,
                                               const Resolver& resolver) {
  const auto& build = resolver.wanted.build_folder;
  if (!build) {
    return std::nullopt;
  }
  const Install* install = find_first(installs, [&](auto& each) { return build->uses(each); });
  const Version cuda = install != nullptr ? series_of(*install)
                       : build->is_named
                           ? header_version(build->toolkit / "include").value_or(Version()).series()
                           : Version();
  if (cuda.empty() || ranking.match_of(cuda) != Match::named ||
      ranking.fit_of(cuda) == Fit::fails) {
    return std::nullopt;
  }
  return install != nullptr ? install->request() : Request(toolkit_package(), "system");
}

/// With its reason. `alternatives` gets those that would do as well.
std::pair<Request, ToolkitReason> best_for_project(const SeriesRanking& ranking,
                                                   const std::vector<Install>& installs,
                                                   Specs& alternatives, const Resolver& resolver,
                                                   Resolution& resolution) {
  const ToolkitNeed& need = resolver.wanted.needs.cuda;
  const Versions best = best_series(ranking, distinct(installs, series_of), resolver, resolution);
  if (best.empty()) {
    throw nothing_fits(need, ranking, resolver.judge(), resolver.offers);
  }
  alternatives = collect(std::span(best).subspan(1), request_of);
  if (const Install* install = find_by(installs, best.front(), series_of)) {
    return {install->request(), ranking.reason_to_take(best.front(), "is already installed")};
  }
  const bool is_for_old_code =
      need.str().empty() && best.front() == resolver.judge().matrix().last_with_lockstep_warps();
  return {request_of(best.front()),
          ranking.reason_to_take(
              best.front(), is_for_old_code
                                ? "compiles more existing code than later versions do"
                                : "is the newest version that suits this machine and project")};
}

/// The last run's, while the files and the machine allow it; then the global one, and the best.
Requirement choose_for_project(Requirement toolkit, const Resolver& resolver,
                               Resolution& resolution) {
  const ToolkitNeed& need = resolver.wanted.needs.cuda;
  const SeriesRanking ranking(need, resolver.judge());
  const std::vector<Install> installs =
      filtered(allowed_installs({toolkit_package(), "latest"}, resolver),
               std::not_fn(&Install::is_runtime_only));
  const Choice global = toolkit.choice;
  const auto take = [&](const Request& request, const ToolkitReason& reason) {
    toolkit.choice = {request, Scope::run, global.origin};
    if (request.version().size() > 2) {
      // The sources that are allowed may be unable to add to that install.
      toolkit.alternatives = {request_of(request.version().series())};
    }
    resolution.reason = reason;
    resolution.basis["cuda"] =
        request.version().empty() ? "none" : basis_of(request.version().series(), need, ranking);
    return toolkit;
  };
  ProjectRecord last = resolver.wanted.last_run.value();
  const Install* kept = last_runs_toolkit(installs, ranking, resolver);
  const bool is_global_news =
      last.basis.contains("global") && last.basis["global"] != resolution.basis["global"];
  const bool yields =
      kept == nullptr || is_global_news || (global.install && global.install->name == kept->name);
  if (global.scope == Scope::user && yields &&
      !(global.install && global.install->is_runtime_only())) {
    // Where `--source` rules its install out, the global choice still says which series.
    const bool is_allowed =
        !global.install || contains(installs, global.install->name, &Install::name);
    const Request request = is_allowed ? global.request : request_of(series_of(*global.install));
    if (need.str().empty()) {
      return take(request, {.cause = reason_for(global, resolver.inventory)});
    }
    if (global.install && ranking.is_ideal(series_of(*global.install))) {
      return take(request,
                  ranking.reason_to_take(series_of(*global.install), "is your global choice"));
    }
  }
  if (const auto built = toolkit_of_build_folder(installs, ranking, resolver);
      built && (!kept || kept->name != built->pattern())) {
    return take(*built,
                {.cause = resolver.inventory.display(resolver.wanted.build_folder->cache()) +
                          " was configured with it"});
  }
  if (kept != nullptr) {
    return take(kept->request(),
                ranking.reason_to_take(
                    series_of(*kept),
                    "was used by the last run in this project (`--cuda` chooses another)"));
  }
  const auto [request, reason] =
      best_for_project(ranking, installs, toolkit.alternatives, resolver, resolution);
  return take(request, reason);
}

/// `12` means the newest 12.x that this machine supports best, and none below an installed one.
void rank_within_major(Requirement& toolkit, const Resolver& resolver) {
  const Request major = toolkit.choice.request;
  const auto installs = allowed_installs(major, resolver);
  if (contains(toolkit.preferred, true, [&](auto& name) { return major.matches(name); }) ||
      (!installs.empty() && resolver.wanted.order.keep_installed)) {
    return;
  }
  const Judge& judge = resolver.judge();
  const Version floor =
      toolkit.floor.starts_with(major.version()) ? toolkit.floor.series() : Version();
  Versions pool = filtered(judge.matrix().series(), [&](const Version& series) {
    return series.starts_with(major.version()) && series >= floor &&
           (installs.empty() || series >= series_of(installs.front()));
  });
  Specs ranked;
  while (!pool.empty()) {
    const Version best = unless_failing([&] { return judge.recommend(pool, {}).cuda; });
    // Where the newest does as well as any, the source may have a still newer one.
    if (best.empty() || best == std::ranges::max(pool)) {
      break;
    }
    ranked.emplace_back(toolkit_package(), InstallName{best, {}, major.pattern().provenance}.str());
    std::erase(pool, best);
  }
  ranked.push_back(major);
  toolkit.choice.request = ranked.front();
  toolkit.alternatives = {ranked.begin() + 1, ranked.end()};
}

}  // namespace

std::vector<Version> offered_series(Offers& offers) {
  return distinct(
      filtered(offers.list(toolkit_package()).releases, std::not_fn(&Release::runtime_only)),
      [](const Release& each) { return each.version.series(); });
}

Requirement choose_toolkit(Requirement toolkit, const Resolver& resolver, Resolution& resolution) {
  const auto& selection = resolver.wanted.selection;
  resolution.reason.cause =
      reason_for(selection ? selection->toolkit : toolkit.choice, resolver.inventory);
  if (resolver.wanted.last_run) {
    const Choice global = select_by_files(resolver.inventory, {}).toolkit;
    resolution.basis["global"] = global.scope == Scope::user ? global.request.str() : "none";
  }
  if (resolver.wanted.last_run && toolkit.choice.scope > Scope::project) {
    append(resolution.findings, resolver.wanted.needs.findings);
    toolkit = choose_for_project(toolkit, resolver, resolution);
  }
  if (toolkit.choice.request.version().size() == 1 && !toolkit.choice.locked) {
    rank_within_major(toolkit, resolver);
  }
  return toolkit;
}

}  // namespace cudaenv
