#include "cudaenv/compat/judge.hpp"

namespace cudaenv {
namespace {

struct Demand {
  const std::vector<Machine>& machines;
  std::optional<Framework> framework;
  const Matrix& matrix;
};

/// Counts of what is wrong, the weightiest first, so that the least array is the best.
using Faults = std::array<int, 6>;

std::optional<std::size_t> weight_class(const Finding& finding) {
  if (finding.verdict == Verdict::incompatible) {
    return 0;
  }
  const std::array<Strings, 4> classes{
      Strings{"framework-mismatch", "framework-extensions", "framework-gpu", "framework-driver"},
      Strings{"gpu-dropped", "cudnn-gpu-dropped"}, Strings{"gpu-jit-only", "cudnn-gpu-newer"},
      Strings{"driver-minor-compatible", "driver-below-documented", "driver-too-old"}};
  for (std::size_t index = 0; index < classes.size(); ++index) {
    if (contains(classes[index], finding.code)) {
      return index + 1;
    }
  }
  return std::nullopt;
}

Findings faults_found(const Subject& subject, const Demand& demand) {
  Findings faults;
  for (const Machine& machine : demand.machines) {
    append(faults, apply_rules({subject, machine, demand.matrix}));
  }
  return filtered(faults, [](const Finding& each) { return weight_class(each).has_value(); });
}

/// Whether the framework's makers tested this set, where they name one.
bool is_tested(const Subject& subject, const Demand& demand) {
  if (!demand.framework) {
    return true;
  }
  return std::ranges::any_of(
      framework_builds(*demand.framework, demand.matrix), [&](const FrameworkBuild* build) {
        if (subject.cudnn) {
          return subject.cudnn->starts_with(build->tested_cudnn);
        }
        // The wheel for this very series has to run here, not just another of its major.
        Subject exact = subject;
        exact.framework.value().cuda = build->tested_cuda;
        return subject.cuda.starts_with(build->tested_cuda) &&
               faults_found(exact, demand).size() == faults_found(subject, demand).size();
      });
}

Faults faults_of(const Subject& subject, const Demand& demand) {
  Faults faults{};
  for (const Finding& finding : faults_found(subject, demand)) {
    ++faults.at(weight_class(finding).value());
  }
  faults.back() = is_tested(subject, demand) ? 0 : 1;
  return faults;
}

Subject subject_for(const Version& cuda, const Demand& demand) {
  return {.cuda = cuda, .framework = demand.framework, .has_compiler = false};
}

std::vector<Version> fitting_cudnns(const Version& cuda, const Demand& demand) {
  // A wheel that brings its own cuDNN is better off with none on the loader's path.
  if (demand.framework) {
    const auto builds = framework_builds(*demand.framework, demand.matrix);
    if (!builds.empty() && !builds.front()->cudnn) {
      return {};
    }
  }
  std::vector<std::pair<Faults, Version>> ranked;
  for (const CudnnBuild& build : demand.matrix.cudnn) {
    Subject subject = subject_for(cuda, demand);
    subject.cudnn = build.cudnn;
    const auto is_of_no_use = [&](const Machine& machine) {
      return !machine.gpus.empty() && std::ranges::all_of(machine.gpus, [&](const Gpu& gpu) {
        return gpu.capability && gpu.capability < build.oldest_gpu;
      });
    };
    if (cuda.starts_with(build.cuda) && std::ranges::none_of(demand.machines, is_of_no_use)) {
      ranked.emplace_back(faults_of(subject, demand), build.cudnn);
    }
  }
  std::ranges::sort(ranked, [](const auto& a, const auto& b) {
    return std::tie(a.first, b.second) < std::tie(b.first, a.second);
  });
  const Faults without = faults_of(subject_for(cuda, demand), demand);
  std::vector<Version> series;
  for (const auto& [faults, cudnn] : ranked) {
    if (faults[0] == 0 && faults[1] == without[1] &&
        std::equal(faults.begin(), faults.end() - 1, ranked.front().first.begin())) {
      series.push_back(cudnn);
    }
  }
  return series;
}

/// For each run of newer toolkits that fail for one reason, the oldest of them speaks.
Findings why_not(const std::vector<Version>& newer, const Version& chosen, const Demand& demand) {
  const Findings accepted = faults_found(subject_for(chosen, demand), demand);
  Findings reasons;
  Strings codes;
  for (const Version& cuda : newer) {
    const Findings faults =
        filtered(faults_found(subject_for(cuda, demand), demand),
                 [&](const Finding& fault) { return !contains(accepted, fault); });
    const Finding fault =
        faults.empty() ? Finding{"untested", Verdict::ok, "the framework's makers did not test it"}
                       : std::ranges::min(faults, {}, weight_class);
    if (!contains(codes, fault.code)) {
      codes.push_back(fault.code);
      reasons.push_back({"why-not-newer", Verdict::ok,
                         fmt::format("not {}: {}", cuda.series().str(), fault.message)});
    }
  }
  return reasons;
}

}  // namespace

Recommendation Judge::recommend(const std::vector<Version>& releases,
                                const std::optional<Framework>& framework) const {
  const Demand demand{m_machines, framework, m_matrix};
  auto known = filtered(distinct(releases, &Version::series),
                        [&](const Version& cuda) { return contains(m_matrix.series(), cuda); });
  std::ranges::sort(known, std::greater());
  const auto best = std::ranges::min_element(
      known, {}, [&](const Version& cuda) { return faults_of(subject_for(cuda, demand), demand); });
  if (best == known.end() || faults_of(subject_for(*best, demand), demand).front() > 0) {
    throw Error(
        k_incompatible, "no toolkit that can be installed runs {}",
        m_machines.size() > 1 ? "on all of these machines" : "with this driver and these GPUs")
        .with_hint(
            "`cudaenv driver` shows what the driver allows, and `cudaenv check VERSION` why one "
            "fails");
  }
  return {*best, fitting_cudnns(*best, demand),
          why_not({std::make_reverse_iterator(best), known.rend()}, *best, demand)};
}

}  // namespace cudaenv
