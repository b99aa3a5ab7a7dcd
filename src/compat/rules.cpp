#include "cudaenv/compat/rules.hpp"

namespace cudaenv {
namespace {

/// The newest series that the driver and the GPUs can run; with `in_full`, one with no limit
/// from the driver and machine code for the GPUs.
std::optional<Version> newest_toolkit(const Case& given, bool in_full) {
  const Strings limits{"driver-minor-compatible", "gpu-jit-only", "jetpack-minor-compatible",
                       "jetpack-unknown"};
  for (const Version& series : given.matrix.series()) {
    const Subject other{.cuda = series, .has_compiler = false};
    const Findings findings = apply_rules({other, given.machine, given.matrix});
    const bool limited =
        std::ranges::any_of(findings, [&](auto& each) { return contains(limits, each.code); });
    if (verdict_of(findings) != Verdict::incompatible && !(in_full && limited) &&
        given.can_install("cuda", series)) {
      return series;
    }
  }
  return std::nullopt;
}

std::string alternatives(const Case& given) {
  const Case anywhere{given.subject, given.machine, given.matrix};
  const auto working = newest_toolkit(anywhere, false);
  if (!working) {
    return {};
  }
  const Version best = newest_toolkit(anywhere, true).value_or(*working);
  const std::string text =
      "the newest toolkit that works here is CUDA " + working->str() +
      (best == working ? "" : ", with limits; the newest without limits is CUDA " + best.str());
  if (given.can_install("cuda", best)) {
    return fmt::format("{}: `cudaenv install {}`", text, best.str());
  }
  auto offered = newest_toolkit(given, true);
  offered = offered ? offered : newest_toolkit(given, false);
  return text + ", which your source does not have with a compiler" +
         (offered ? fmt::format("; it has {0}: `cudaenv install {0}`", offered->str()) : "");
}

}  // namespace

Findings apply_rules(const Case& given) {
  Findings findings = judge_forward_driver(given);
  if (given.subject.cuda.empty()) {
    return findings;
  }
  for (const auto rule :
       std::array{judge_driver, judge_cudnn, judge_other_libraries, judge_gpus, judge_compilers,
                  judge_visual_studio, judge_clashes, judge_framework}) {
    append(findings, rule(given));
  }
  return findings;
}

Findings judge(const Case& given) {
  Findings findings = apply_rules(given);
  for (Finding& finding : findings) {
    if (finding.verdict == Verdict::incompatible &&
        contains(Strings{"driver-too-old", "gpu-dropped", "jetpack-too-old"}, finding.code)) {
      const std::string way_out = alternatives(given);
      finding.hint += (finding.hint.empty() || way_out.empty() ? "" : "\n") + way_out;
      break;
    }
  }
  return findings;
}

}  // namespace cudaenv
