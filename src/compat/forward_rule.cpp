
#include "cudaenv/compat/rules.hpp"
#include "cudaenv/machine/gpu_names.hpp"

namespace cudaenv {
namespace {

constexpr const char* k_let_go = "stop using cuda-compat: `cudaenv use cuda-compat none`";

/// Until it is installed, the package is taken to hold the driver that its release was paired with.
Version version_of(const ForwardDriver& forward, const Matrix& matrix) {
  Version paired;
  for (const DriverRow& row : matrix.drivers) {
    paired = row.cuda.agrees_with(forward.cuda) ? row.paired.on_linux : paired;
  }
  return forward.driver.empty() ? paired : forward.driver;
}

Findings judge_eligibility(const Machine& machine) {
  const Gpu* gpu =
      find_first(machine.gpus, [](const Gpu& each) { return is_data_centre_gpu(each) != true; });
  if (gpu == nullptr) {
    return {};
  }
  if (is_data_centre_gpu(*gpu) == false) {
    return {{"forward-gpu-not-eligible", Verdict::incompatible,
             fmt::format("cuda-compat is for data-centre GPUs; on {} programs stop with error 804",
                         gpu->title()),
             k_let_go}};
  }
  return {
      {"forward-gpu-uncertain", Verdict::limited,
       fmt::format(
           "cuda-compat works on data-centre GPUs and a few workstation ones; {} may not be one",
           gpu->title()),
       std::string("if programs stop with error 804, ") + k_let_go}};
}

void judge_kernel_driver(const Version& kernel, const Version& forward, const Case& given,
                         Findings& findings) {
  const Version& cuda = given.subject.forward.value().cuda;
  const auto& branches = given.matrix.newest_compat_for_branch;
  const auto branch = branches.find(kernel.first(1));
  if (forward.first(kernel.size()) <= kernel) {
    findings.push_back({"forward-not-newer", Verdict::incompatible,
                        fmt::format("cuda-compat {} contains driver {}, which is no newer than the "
                                    "loaded {}; programs stop with error 803",
                                    cuda.str(), forward.str(), kernel.str()),
                        k_let_go});
  } else if (branch == branches.end() || cuda.series() > branch->second) {
    findings.push_back({"forward-branch-unlisted", Verdict::limited,
                        fmt::format("driver branch {} is not known to work with cuda-compat {}",
                                    kernel.first(1).str(), cuda.str()),
                        std::string("if programs stop with error 803, ") + k_let_go});
  }
}

}  // namespace

Findings judge_forward_driver(const Case& given) {
  // Jetson's packages are made for its own driver.
  if (!given.subject.forward || given.machine.jetson) {
    return {};
  }
  const Version forward = version_of(*given.subject.forward, given.matrix);
  const bool knows_both_drivers = given.machine.driver && !forward.empty();
  Findings findings = judge_eligibility(given.machine);
  if (knows_both_drivers) {
    judge_kernel_driver(*given.machine.driver, forward, given, findings);
  }
  if (!findings.empty()) {
    return findings;
  }
  if (knows_both_drivers && !given.machine.gpus.empty()) {
    return {{"forward-ok", Verdict::ok, "cuda-compat acts as driver " + forward.str()}};
  }
  return {
      {"forward-unknown", Verdict::unknown,
       "cuda-compat needs a data-centre GPU and an older driver, which cannot be checked here"}};
}

std::optional<Version> forward_driver_in_effect(const Case& given) {
  if (!given.subject.forward || verdict_of(judge_forward_driver(given)) == Verdict::incompatible) {
    return std::nullopt;
  }
  const Version forward = version_of(*given.subject.forward, given.matrix);
  return forward.empty() ? std::nullopt : std::optional(forward);
}

}  // namespace cudaenv
