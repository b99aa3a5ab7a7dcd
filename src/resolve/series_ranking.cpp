#include "cudaenv/resolve/series_ranking.hpp"

namespace cudaenv {

Fit SeriesRanking::fit_of(const Version& cuda) const {
  if (m_judge->verdict({.cuda = cuda, .has_compiler = false}) == Verdict::incompatible) {
    return Fit::fails;
  }
  const auto is_left_out = [&](const GpuTarget& each) {
    return each.gpu.capability && !native_target(*each.gpu.capability, cuda, m_judge->matrix());
  };
  return std::ranges::any_of(m_judge->targets(cuda), is_left_out) ? Fit::lacks_a_gpu : Fit::runs;
}

Match SeriesRanking::match_of(const Version& cuda) const {
  const auto any_named = [&](std::size_t length) {
    return std::ranges::any_of(m_need->named, [&](const Clue& clue) {
      return cuda.starts_with(clue.version.first(length));
    });
  };
  if (!m_need->is_within_limits(cuda)) {
    return m_need->may_pass_limits(cuda) && (!m_need->binds || any_named(1)) ? Match::past_limits
                                                                             : Match::ruled_out;
  }
  return m_need->named.empty() || any_named(2) ? Match::named
         : any_named(1)                        ? Match::same_major
         : m_need->binds                       ? Match::ruled_out
                                               : Match::allowed;
}

bool SeriesRanking::is_ideal(const Version& cuda) const {
  return match_of(cuda) == Match::named && fit_of(cuda) == Fit::runs;
}

bool SeriesRanking::can_run_what_is_named(Fit worst) const {
  return std::ranges::any_of(m_judge->matrix().series(), [&](const Version& cuda) {
    return match_of(cuda) == Match::named && fit_of(cuda) <= worst;
  });
}

Versions SeriesRanking::best_of(const Versions& installed, const Versions& offered,
                                const Risk& risk) const {
  Versions all = installed;
  append(all, offered);
  // Code that a toolkit cannot compile is worse off than with one that needs the driver's JIT.
  std::map<std::tuple<bool, Fit, Match>, Versions> ranks;
  for (const Version& cuda : distinct(all)) {
    const Match match = match_of(cuda);
    if (const Fit fit = match != Match::ruled_out ? fit_of(cuda) : Fit::fails; fit != Fit::fails) {
      ranks[{match == Match::past_limits, fit, match}].push_back(cuda);
    }
  }
  if (ranks.empty()) {
    return {};
  }
  const Match match = std::get<Match>(ranks.begin()->first);
  Versions equals = ranks.begin()->second;
  if (risk && distinct(equals, [](auto& each) { return each.part(0); }).size() > 1) {
    const std::uint32_t least = std::ranges::min(collect(equals, std::cref(risk)));
    std::erase_if(equals, [&](const Version& each) { return risk(each) > least; });
  }
  const Versions at_hand = filtered(equals, [&](auto& each) { return contains(installed, each); });
  Versions pool = at_hand.empty() ? equals : at_hand;
  const auto takes_old_code = [&](const Version& cuda) {
    return cuda <= m_judge->matrix().last_with_lockstep_warps();
  };
  // Once its major is left, a version that somebody has merely tried says only that the code is
  // old.
  const bool is_open =
      m_need->named.empty() || (match > Match::same_major && m_need->has_soft_limits &&
                                m_need->named.front().trust == Trust::hint);
  if (is_open && std::ranges::any_of(pool, takes_old_code)) {
    pool = filtered(pool, takes_old_code);
  }
  Versions best;
  constexpr std::size_t k_most_tries = 4;
  while (!pool.empty() && best.size() < (at_hand.empty() ? k_most_tries : 1)) {
    best.push_back(match == Match::named || is_open ? recommended_among(pool)
                                                    : nearest_among(pool));
    std::erase_if(pool, [&](const Version& each) {
      return each == best.back() || each.part(0) != best.back().part(0);
    });
  }
  return best;
}

Version SeriesRanking::recommended_among(const Versions& pool) const {
  const Version best = unless_failing([&] { return m_judge->recommend(pool, {}).cuda; });
  return best.empty() ? std::ranges::max(pool) : best;
}

Version SeriesRanking::nearest_among(const Versions& pool) const {
  const Version named = std::ranges::max(m_need->versions());
  const Versions later = filtered(pool, [&](const Version& each) { return each > named; });
  return later.empty() ? std::ranges::max(pool) : std::ranges::min(later);
}

ToolkitReason SeriesRanking::reason_to_take(const Version& cuda, const std::string& merit) const {
  const ToolkitNeed& need = *m_need;
  if (need.str().empty()) {
    return {.merit = merit, .background = "The project does not ask for a version."};
  }
  if (match_of(cuda) == Match::past_limits) {
    const bool is_too_new = need.ceiling && !Range{{}, need.ceiling->version}.holds(cuda);
    return {
        .merit = is_too_new ? "may be too new for the project" : "may be too old for the project",
        .background = fmt::format(
            "{}, but no such toolkit {}.",
            (is_too_new ? need.ceiling : need.floor).value().evidence.str(),
            can_run_what_is_named(Fit::lacks_a_gpu) ? "is available" : "runs on this machine")};
  }
  const auto the_project = [&](const char* verb) {
    return fmt::format("The project {} CUDA {} ({}).", verb, need.str(), need.reason());
  };
  if (match_of(cuda) != Match::named) {
    const bool is_for_old_code = match_of(cuda) == Match::allowed && need.has_soft_limits &&
                                 need.named.front().trust == Trust::hint;
    const char* within = can_run_what_is_named(Fit::runs) ? "is available" : "suits this machine";
    return {.merit = is_for_old_code
                         ? fmt::format("is, for older code, the best version that {}", within)
                         : fmt::format("is the nearest version that {}", within),
            .background = the_project(is_for_old_code ? "mentions" : "asks for")};
  }
  if (need.named.empty()) {
    return {.merit = merit, .background = the_project("allows")};
  }
  return {.cause = need.reason()};
}

}  // namespace cudaenv
