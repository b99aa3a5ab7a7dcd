#include "cudaenv/project/needs.hpp"

namespace cudaenv {
namespace {

bool states_a_toolkit(const Clue& clue) {
  return clue.package == &toolkit_package() && !clue.version.empty() && clue.claim == Claim::is;
}

std::set<Version> set_of_versions(const Clues& clues) {
  const std::vector<Version> versions = collect(clues, &Clue::version);
  return {versions.begin(), versions.end()};
}

/// Those that start with a version follow it at once.
bool has_closer_version(const std::set<Version>& versions, const Version& version) {
  const auto next = versions.upper_bound(version);
  return next != versions.end() && next->starts_with(version);
}

bool has_agreeing_version(const std::set<Version>& versions, const Version& version) {
  for (std::size_t length = 1; length <= version.size(); ++length) {
    if (versions.contains(version.first(length))) {
      return true;
    }
  }
  return has_closer_version(versions, version);
}

/// The nearest build files' architectures, as the first and the last toolkit that has them. A list
/// that no toolkit has whole is one that the build picks from.
Clues architecture_limits(const Clues& clues, bool has_front, const Matrix& matrix) {
  ToolkitNeed limits;
  const Clue* nearest = find_by(clues, Claim::architecture, &Clue::claim);
  for (Clue clue : clues) {
    const Architecture* row =
        find_by(matrix.architectures, clue.version, &Architecture::capability);
    if (clue.claim != Claim::architecture || row == nullptr || clue.distance != nearest->distance) {
      continue;
    }
    const std::string target = clue.evidence.says;
    const auto limit = [&](Claim claim, const Version& version, const char* words) {
      clue.claim = claim;
      clue.is_implied = true;
      clue.version = version;
      clue.evidence.says =
          fmt::format("{}, which needs CUDA {} or {}", target, version.str(), words);
      return clue;
    };
    if (!limits.floor || limits.floor->version < row->first) {
      limits.floor = limit(Claim::at_least, row->first, "later");
    }
    const Version last =
        has_front && !row->last.empty() ? matrix.last_with_lockstep_warps() : row->last;
    if (!last.empty() && (!limits.ceiling || last < limits.ceiling->version)) {
      limits.ceiling = limit(Claim::at_most, last, "earlier");
      if (last != row->last) {
        limits.ceiling->evidence.says = fmt::format(
            "{}, and such code is best compiled by CUDA {} or earlier", target, last.str());
      }
    }
  }
  if (!limits.floor || !limits.is_within_limits(limits.floor->version)) {
    return {};
  }
  return limits.ceiling ? Clues{*limits.floor, *limits.ceiling} : Clues{*limits.floor};
}

Finding contradiction(const Clue& one, const Clue& other) {
  return {"project-contradiction", Verdict::limited,
          fmt::format("{}, but {}", one.evidence.str(), other.evidence.str()),
          "correct one of the two, or choose a version with `cudaenv local VERSION`"};
}

void set_limits(const Clues& clues, Needs& needs) {
  auto [floor, ceiling] = std::tie(needs.cuda.floor, needs.cuda.ceiling);
  for (const Clue& clue : clues) {
    if (clue.claim == Claim::at_least && (!floor || floor->version < clue.version)) {
      floor = clue;
    }
    // 12 as a ceiling is above 12.4.
    const auto highest = [](const Version& top) {
      return std::pair(top.part(0), top.size() < 2 ? UINT32_MAX : top.part(1));
    };
    if (clue.claim == Claim::at_most &&
        (!ceiling || highest(clue.version) < highest(ceiling->version))) {
      ceiling = clue;
    }
  }
  if (floor && ceiling && !needs.cuda.is_within_limits(floor->version)) {
    // The sources of one project may be for different builds.
    if (!floor->is_implied && !ceiling->is_implied) {
      needs.findings.push_back(contradiction(*floor, *ceiling));
    }
    (floor->is_implied && !ceiling->is_implied ? floor : ceiling).reset();
  }
}

/// Of the clues that speak with one voice, those that the limits leave.
Clues within_limits(const Clues& best, Needs& needs) {
  ToolkitNeed& cuda = needs.cuda;
  Clues kept =
      filtered(best, [&](const Clue& clue) { return cuda.is_within_limits(clue.version); });
  if (!kept.empty() || best.empty() || best.front().trust == Trust::hint) {
    return kept;
  }
  Clue clue = best.front();
  const Clue& limit =
      cuda.floor && clue.version < cuda.floor->version ? *cuda.floor : *cuda.ceiling;
  // A later toolkit of the same major still serves a framework.
  if (cuda.binds && cuda.is_within_limits(clue.version.first(1)) && clue.framework) {
    const bool is_exact =
        cuda.floor && cuda.ceiling && cuda.floor->version == cuda.ceiling->version;
    clue.version = clue.version.first(1);
    return {is_exact ? *cuda.floor : clue};
  }
  // An image may well be for another build than the one that fixes its architectures.
  if (cuda.binds || !limit.is_implied) {
    needs.findings.push_back(contradiction(clue, limit));
  }
  return {};
}

/// Two lines that both have to hold, and name different majors.
void find_contradiction(const Clues& best, Needs& needs) {
  const Clues firm = filtered(
      best, [](auto& clue) { return !clue.is_alternative && clue.distance < k_further_down; });
  if (const Clue* other = find_first(firm, [&](const Clue& clue) {
        return clue.version.part(0) != firm.front().version.part(0);
      })) {
    needs.findings.push_back(contradiction(firm.front(), *other));
  }
}

/// A bare major adds nothing to a series of it, which a less trusted file may supply.
Clues sharpened(Clues best, const Clues& all, const ToolkitNeed& cuda) {
  if (const auto versions = distinct_among(best, &Clue::version);
      versions.size() == 1 && versions[0].size() == 1) {
    const Clues closer = filtered(all, [&](const Clue& clue) {
      return clue.version.size() > 1 && clue.version.starts_with(versions[0]) &&
             clue.trust != Trust::hint && cuda.is_within_limits(clue.version);
    });
    append(best,
           filtered(closer, [&](auto& clue) { return clue.rank() == closer.front().rank(); }));
  }
  const std::set<Version> versions = set_of_versions(best);
  return filtered(best,
                  [&](const Clue& clue) { return !has_closer_version(versions, clue.version); });
}

void mention_overruled(const Clues& all, Needs& needs) {
  const Clues& named = needs.cuda.named;
  const std::set<Version> versions = set_of_versions(named);
  const Clue* other = find_first(all, [&](const Clue& clue) {
    return clue.trust > named.front().trust && clue.trust != Trust::hint &&
           !has_agreeing_version(versions, clue.version);
  });
  if (other != nullptr) {
    needs.findings.push_back(
        {"project-overruled", Verdict::ok,
         fmt::format("{}, which overrules {} ({})", named.front().evidence.str(),
                     other->evidence.place(), other->evidence.says)});
  }
}

void choose_among(const Clues& stated, Needs& needs) {
  ToolkitNeed& cuda = needs.cuda;
  Clues best = filtered(stated, [&](auto& clue) { return clue.rank() == stated.front().rank(); });
  find_contradiction(best, needs);
  // What always holds goes before what an extra would add.
  const bool is_firm = contains(best, false, &Clue::is_alternative);
  std::erase_if(best, [&](const Clue& clue) { return is_firm && clue.is_alternative; });
  cuda.binds = (best.front().trust < Trust::declared ||
                (best.front().trust == Trust::declared && is_firm)) &&
               best.front().distance < k_further_down;
  cuda.named = sharpened(within_limits(best, needs), stated, cuda);
  const auto majors =
      distinct_among(cuda.named, [](const Clue& clue) { return clue.version.first(1); });
  if (cuda.named.empty() || needs.has_contradiction()) {
    return;
  }
  cuda.decided = cuda.versions().size() == 1     ? cuda.named.front().version
                 : is_firm && majors.size() == 1 ? majors.front()
                                                 : Version();
  mention_overruled(stated, needs);
}

}  // namespace

void weigh_versions(const Survey& survey, const Matrix& matrix, Needs& needs) {
  Clues clues = ranked_clues(survey, matrix);
  append(clues, architecture_limits(clues, survey.has_front, matrix));
  set_limits(clues, needs);
  if (const Clues stated = filtered(clues, states_a_toolkit); !stated.empty()) {
    choose_among(stated, needs);
  }
  // A C program may have its torch only for a script that converts its data.
  if (contains(Strings{"make", "cmake", "nvcc"}, survey.tool) && !survey.extends_torch &&
      !survey.extends_tensorflow) {
    needs.cuda.binds = false;
  }
  std::set<Evidence> listed;
  for (const Clue& clue : clues) {
    const bool is_silent =
        clue.claim == Claim::architecture || (clue.framework && clue.version.empty());
    if (!is_silent && listed.insert(clue.evidence).second) {
      needs.evidence.push_back(clue.evidence);
    }
    if (clue.claim == Claim::nothing && clue.trust == Trust::installed) {
      needs.findings.push_back(
          {"project-cpu-torch", Verdict::limited,
           clue.evidence.str() + ", which cannot build CUDA extensions",
           "run `cudaenv recommend --for torch` to see which wheel runs here"});
    }
  }
  weigh_libraries(clues, survey, matrix, needs);
}

}  // namespace cudaenv
