#pragma once

#include "cudaenv/compat/finding.hpp"
#include "cudaenv/compat/matrix.hpp"
#include "cudaenv/machine/machine.hpp"

namespace cudaenv {

/// What is being judged.
struct Subject {
  Version cuda;
};

/// All that a rule may look at. A rule is a pure function from this to findings.
struct Case {
  const Subject& subject;
  const Machine& machine;
  const Matrix& matrix;
};

Findings judge_driver(const Case& given);

/// The findings of every rule. An incompatible one also names the newest toolkit that would work.
Findings judge(const Case& given);

}  // namespace cudaenv
