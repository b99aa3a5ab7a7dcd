#include "cudaenv/compat/rules.hpp"

namespace cudaenv {
namespace {

/// The newest series that the driver and the GPUs can run; with `in_full`, one with no limit
/// from the driver and machine code for the GPUs.
std::optional<Version> newest_toolkit(const Case& given, bool in_full) {
  for (const Version& series : given.matrix.series()) {
    const Subject other{.cuda = series, .has_compiler = false};
    const Findings findings = apply_rules({other, given.machine, given.matrix});
    const bool limited = contains(findings, "driver-minor-compatible", &Finding::code) ||
                         contains(findings, "gpu-jit-only", &Finding::code);
    if (verdict_of(findings) != Verdict::incompatible && !(in_full && limited)) {
      return series;
    }
  }
  return std::nullopt;
}

std::string alternatives(const Case& given) {
  const auto working = newest_toolkit(given, false);
  const auto flawless = newest_toolkit(given, true);
  if (!working) {
    return {};
  }
  if (!flawless || flawless == working) {
    return fmt::format("the newest toolkit that works here is CUDA {0}: `cudaenv install {0}`",
                       working->str());
  }
  return fmt::format(
      "the newest toolkit that works here is CUDA {}, with limits; the newest with none is CUDA "
      "{}: `cudaenv install {}`",
      working->str(), flawless->str(), flawless->str());
}

}  // namespace

Findings apply_rules(const Case& given) {
  Findings findings = judge_forward_driver(given);
  if (given.subject.cuda.empty()) {
    return findings;
  }
  for (const auto rule :
       std::array{judge_driver, judge_cudnn, judge_gpus, judge_compilers, judge_framework}) {
    append(findings, rule(given));
  }
  return findings;
}

Findings judge(const Case& given) {
  Findings findings = apply_rules(given);
  for (Finding& finding : findings) {
    if (finding.verdict == Verdict::incompatible &&
        (finding.code == "driver-too-old" || finding.code == "gpu-dropped")) {
      const std::string way_out = alternatives(given);
      finding.hint += (finding.hint.empty() || way_out.empty() ? "" : "\n") + way_out;
      break;
    }
  }
  return findings;
}

}  // namespace cudaenv
