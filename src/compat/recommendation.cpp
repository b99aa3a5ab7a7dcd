#include "cudaenv/compat/judge.hpp"
#include "cudaenv/compat/wheels.hpp"

namespace cudaenv {
namespace {

struct Demand {
  std::vector<Machine> machines;
  std::optional<Framework> framework;
  const Matrix& matrix;
  std::vector<Wheel> wheels{};  ///< The framework's.
};

/// Counts of what is wrong, the weightiest first, so that the least array is the best.
using Faults = std::array<int, 6>;

std::optional<std::size_t> weight_class(const Finding& finding) {
  if (finding.verdict == Verdict::incompatible) {
    return 0;
  }
  if (finding.verdict == Verdict::ok) {
    return std::nullopt;
  }
  static const std::array<Strings, 4> k_classes{
      Strings{"framework-mismatch", "framework-extensions", "framework-minor", "framework-gpu",
              "framework-driver", "framework-glibc"},
      Strings{"gpu-dropped", "cudnn-gpu-dropped", "glibc-too-old", "processor-clash"},
      Strings{"gpu-jit-only", "cudnn-gpu-newer", "gpu-clash", "driver-clash"},
      Strings{"driver-minor-compatible", "driver-below-documented", "driver-too-old",
              "jetpack-minor-compatible", "jetpack-newer"}};
  for (std::size_t index = 0; index < k_classes.size(); ++index) {
    if (contains(k_classes[index], finding.code)) {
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
  return !demand.framework || std::ranges::any_of(demand.wheels, [&](const Wheel& wheel) {
    return subject.cudnn ? subject.cudnn->starts_with(wheel.build->tested_cudnn)
                         : subject.cuda.starts_with(wheel.build->tested_cuda);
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
  if (const auto& wheels = demand.wheels;
      !wheels.empty() && (wheels.front().brings_cuda || !wheels.front().build->cudnn)) {
    return {};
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

/// Any toolkit will do for a framework that is not known.
bool has_a_build_for(const Version& cuda, const Demand& demand) {
  return demand.wheels.empty() || std::ranges::any_of(demand.wheels, [&](const Wheel& wheel) {
           return Range{wheel.cuda.from.first(1), wheel.cuda.to.first(1)}.holds(cuda);
         });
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
    const Finding fault = faults.empty() ? Finding{"untested", Verdict::ok,
                                                   has_a_build_for(cuda, demand)
                                                       ? "the framework's makers did not test it"
                                                       : "the framework has no build for it"}
                                         : std::ranges::min(faults, {}, weight_class);
    if (!contains(codes, fault.code)) {
      codes.push_back(fault.code);
      reasons.push_back({"why-not-newer", Verdict::ok,
                         fmt::format("not {}: {}", cuda.series().str(), fault.message)});
    }
  }
  return reasons;
}

/// Where pip's default wheel does not run, one that does, as long as the requirement allows it.
Framework framework_that_runs(const Framework& asked, const Demand& demand) {
  const std::vector<Wheel> running = asked.cuda.empty()
                                         ? wheels_that_run(asked, demand.machines, demand.matrix)
                                         : std::vector<Wheel>();
  return running.empty() ||
                 contains(wheels_of(asked, demand.matrix), running.front().build, &Wheel::build)
             ? asked
             : running.front().as_framework();
}

Demand demand_for(std::vector<Machine> machines, const std::optional<Framework>& framework,
                  const Matrix& matrix) {
  for (Machine& machine : machines) {
    machine.gpus = distinct(machine.gpus);
  }
  Demand demand{std::move(machines), framework, matrix};
  if (framework) {
    demand.framework = framework_that_runs(*framework, demand);
    demand.wheels = wheels_of(*demand.framework, matrix);
  }
  return demand;
}

Error nothing_runs(const Demand& demand) {
  const Error error(
      k_incompatible, "no toolkit that can be installed{} runs {}",
      demand.framework ? ", in a major version that " + demand.framework->name + " is built for,"
                       : "",
      demand.machines.size() > 1 ? "on all of these machines" : "with this driver and these GPUs");
  return error.with_hint(
      "`cudaenv driver` shows what the driver supports, and `cudaenv check VERSION` shows why a "
      "version fails");
}

}  // namespace

Recommendation Judge::recommend(const std::vector<Version>& releases,
                                const std::optional<Framework>& framework) const {
  const Demand demand = demand_for(m_machines, framework, m_matrix);
  auto known = filtered(distinct(releases, &Version::series),
                        [&](const Version& cuda) { return contains(m_matrix.series(), cuda); });
  std::ranges::sort(known, std::greater());
  const std::vector<Faults> ranks = collect(known, [&](const Version& cuda) {
    Faults found = faults_of(subject_for(cuda, demand), demand);
    found.front() += has_a_build_for(cuda, demand) ? 0 : 1;
    return found;
  });
  const auto least = std::ranges::min_element(ranks);
  if (least == ranks.end() || least->front() > 0) {
    throw nothing_runs(demand);
  }
  const auto best = known.begin() + (least - ranks.begin());
  return {*best, fitting_cudnns(*best, demand),
          why_not({std::make_reverse_iterator(best), known.rend()}, *best, demand)};
}

Recommendation Judge::recommend_among(const std::vector<Version>& offered,
                                      const std::vector<Version>& all,
                                      const std::optional<Framework>& framework,
                                      const std::string& source) const {
  try {
    return recommend(offered, framework);
  } catch (const Error& error) {
    const Version elsewhere = recommend(all, framework).cuda;
    throw Error(error.code(), "CUDA {} would work here, but {} has no such toolkit with a compiler",
                elsewhere.str(), source)
        .with_hint(
            "NVIDIA's server has it: leave CUDAENV_MIRROR and CUDAENV_SOURCE unset, or use "
            "`cudaenv install --from FILE`");
  }
}

}  // namespace cudaenv
