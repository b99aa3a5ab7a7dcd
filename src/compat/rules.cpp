#include "cudaenv/compat/rules.hpp"

#include <fmt/core.h>

#include <array>

namespace cudaenv {
namespace {

Findings apply_rules(const Case& given) {
  Findings findings;
  for (const auto rule : std::array{judge_driver}) {
    for (Finding& finding : rule(given)) {
      findings.push_back(std::move(finding));
    }
  }
  return findings;
}

std::optional<Version> newest_toolkit(const Case& given, Verdict worst_allowed) {
  for (const Version& series : given.matrix.series()) {
    const Verdict verdict = verdict_of(apply_rules({{series}, given.machine, given.matrix}));
    if (verdict <= worst_allowed && verdict != Verdict::unknown) {
      return series;
    }
  }
  return std::nullopt;
}

std::string alternatives(const Case& given) {
  const auto working = newest_toolkit(given, Verdict::limited);
  const auto flawless = newest_toolkit(given, Verdict::ok);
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

Findings judge(const Case& given) {
  Findings findings = apply_rules(given);
  for (Finding& finding : findings) {
    if (finding.verdict == Verdict::incompatible) {
      const std::string way_out = alternatives(given);
      finding.hint += (finding.hint.empty() || way_out.empty() ? "" : "\n") + way_out;
      break;
    }
  }
  return findings;
}

}  // namespace cudaenv
