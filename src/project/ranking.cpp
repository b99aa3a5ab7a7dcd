#include "cudaenv/compat/wheels.hpp"
#include "cudaenv/project/needs.hpp"

namespace cudaenv {
namespace {

/// What pip's default wheel is built for, where the requirement keeps it from moving on.
void add_default_build(Clue& clue, const Matrix& matrix) {
  const Framework& framework = clue.framework.value();
  const bool is_held = !framework.version.empty() ||
                       release_of(framework, matrix) != release_of({framework.name}, matrix);
  const auto builds = distinct(is_held ? wheels_of(framework, matrix) : std::vector<Wheel>(),
                               [](const Wheel& wheel) {
                                 const Version& tested = wheel.build->tested_cuda;
                                 return tested.empty() ? wheel.cuda.to.first(1) : tested;
                               });
  if (builds.size() == 1 && framework.name != "cupy") {
    clue.version = builds.front();
    clue.evidence.says += ", which is built for CUDA " + clue.version.str();
  }
}

/// A pinned torch has pip's default build, unless a line of its rank leads to another that exists.
void settle_torch(Clues& clues, const Matrix& matrix) {
  const Clue* found = find_first(clues, [](const Clue& clue) {
    return clue.framework && clue.framework->name == "torch" && clue.is_implied &&
           !clue.version.empty() && !clue.is_alternative;
  });
  if (found == nullptr) {
    return;
  }
  const Clue torch = *found;
  const auto is_a_rival = [&](const Clue& clue) {
    return clue.trust == torch.trust && !clue.is_implied && !clue.version.empty() &&
           clue.package == torch.package && clue.claim == Claim::is;
  };
  std::map<Version, bool> is_lacking;
  std::erase_if(clues, [&](const Clue& clue) {
    if (!is_a_rival(clue) || clue.sway != Clue::Sway::if_there_is_one) {
      return false;
    }
    if (!is_lacking.contains(clue.version)) {
      Framework asked = torch.framework.value();
      asked.cuda = clue.version;
      is_lacking[clue.version] = wheels_of(asked, matrix).empty();
    }
    return is_lacking[clue.version];
  });
  bool has_another_build = false;
  for (Clue& clue : clues) {
    if (is_a_rival(clue) && clue.sway == Clue::Sway::none) {
      clue.version = clue.version.first(1);
    } else if (is_a_rival(clue)) {
      has_another_build = true;
    }
  }
  find_by(clues, torch.evidence, &Clue::evidence)->is_implied = has_another_build;
}

}  // namespace

Clues ranked_clues(const Survey& survey, const Matrix& matrix) {
  // An extra of a package further down is too remote to say anything of the project.
  Clues clues = filtered(survey.clues, [](const Clue& clue) {
    return clue.trust != Trust::declared || !clue.is_alternative || clue.distance < k_further_down;
  });
  for (Clue& clue : clues) {
    // A project with kernels of its own may list another framework just for its scripts.
    if (clue.framework && clue.version.empty() &&
        (clue.framework->name == "torch" || !survey.has_kernels || survey.extends_tensorflow)) {
      add_default_build(clue, matrix);
    }
  }
  settle_torch(clues, matrix);
  std::ranges::stable_sort(clues, {}, &Clue::rank);
  std::set<std::tuple<std::string, std::string, Claim, Version>> seen;
  std::erase_if(clues, [&](const Clue& clue) {
    const std::string subject = clue.framework ? clue.framework->name : clue.package->name;
    return !seen.emplace(clue.evidence.file, subject, clue.claim, clue.version).second;
  });
  return clues;
}

}  // namespace cudaenv
