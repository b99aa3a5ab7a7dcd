#include "cudaenv/compat/rules.hpp"

namespace cudaenv {
namespace {

/// What on this machine meets one condition of a clash, and the finding's code for that.
struct Culprit {
  std::string name;
  const char* code;
};

bool is_between(const std::optional<Version>& version, const Version& from, const Version& below) {
  return version && *version >= from && (below.empty() || *version < below);
}

/// Empty unless every condition is known to hold.
std::vector<Culprit> culprits_of(const Clash& clash, const Case& given) {
  const Machine& machine = given.machine;
  std::vector<Culprit> culprits;
  if (!clash.cudnn_from.empty()) {
    const CudnnBuild* cudnn = cudnn_build_of(given.subject, given.matrix);
    if (cudnn == nullptr || cudnn->cudnn < clash.cudnn_from) {
      return {};
    }
  }
  if (!clash.glibc.empty() || !clash.glibc_below.empty()) {
    if (!is_between(machine.glibc, clash.glibc, clash.glibc_below)) {
      return {};
    }
    culprits.push_back({"glibc " + machine.glibc.value().str(),
                        clash.glibc.empty() ? "glibc-too-old" : "glibc-clash"});
  }
  if (!clash.gcc.empty() || !clash.gcc_below.empty()) {
    const auto gcc = gcc_for_nvcc(given);
    if (!is_between(gcc, clash.gcc, clash.gcc_below)) {
      return {};
    }
    culprits.push_back({"gcc " + gcc.value().str(), "gcc-clash"});
  }
  if (clash.gpu || !clash.gpu_name.empty()) {
    const Gpu* gpu = find_first(machine.gpus, [&](const Gpu& each) {
      return clash.gpu ? each.capability && clash.gpu->holds(*each.capability)
                       : contains(split_words(replace_all(uppercase(each.name), "-", " ")),
                                  clash.gpu_name);
    });
    if (gpu == nullptr) {
      return {};
    }
    culprits.push_back({gpu->title(), "gpu-clash"});
  }
  if (!clash.driver_below.empty()) {
    const auto driver = given.subject.forward ? std::nullopt : machine.driver;
    if (machine.jetson || !is_between(driver, {}, clash.driver_below)) {
      return {};
    }
    culprits.push_back({"driver " + driver.value().str(), "driver-clash"});
  }
  if (!clash.processor.empty()) {
    if (clash.processor != machine.processor) {
      return {};
    }
    culprits.push_back({clash.processor, "processor-clash"});
  }
  return culprits;
}

}  // namespace

Findings judge_clashes(const Case& given) {
  using Effect = Clash::Effect;
  Findings findings;
  for (const Clash& clash : given.matrix.clashes) {
    if (!clash.cuda.holds(given.subject.cuda) ||
        (clash.effect != Effect::run && !given.builds_with_gcc())) {
      continue;
    }
    const std::vector<Culprit> culprits = culprits_of(clash, given);
    if (!culprits.empty() && clash.is_cured && given.subject.is_managed) {
      add_unique(findings,
                 Finding{"glibc-cured", Verdict::ok,
                         fmt::format("cudaenv's overlay header keeps {} from clashing with CUDA {}",
                                     culprits.front().name, given.subject.cuda.series().str())});
    } else if (!culprits.empty()) {
      const char* subject = clash.effect == Effect::run    ? "programs"
                            : clash.effect == Effect::some ? "a few builds"
                                                           : "builds";
      findings.push_back(
          {culprits.front().code, clash.effect == Effect::some ? Verdict::ok : Verdict::limited,
           fmt::format("{} with CUDA {} {}clash with {}: {}", subject,
                       given.subject.cuda.series().str(), clash.confirmed ? "" : "may ",
                       join(collect(culprits, &Culprit::name), " on "), clash.symptom),
           clash.remedy});
    }
  }
  return findings;
}

}  // namespace cudaenv
