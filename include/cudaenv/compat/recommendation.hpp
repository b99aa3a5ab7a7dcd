#pragma once

#include <optional>
#include <vector>

#include "cudaenv/compat/rules.hpp"

namespace cudaenv {

struct Demand {
  const std::vector<Machine>& machines;
  std::optional<Framework> framework;
  const Matrix& matrix;
};

struct Recommendation {
  Version cuda;
  /// The cuDNN series that would do, the best first. Empty where none is wanted or none runs.
  std::vector<Version> cudnns;
  Findings why_not_newer;
};

/// The newest of `toolkits` that serves the most GPUs of all machines best. Compilers have no say,
/// since another can be installed. Nothing where none of them can run.
std::optional<Recommendation> recommend_set(const std::vector<Version>& toolkits,
                                            const Demand& demand);

}  // namespace cudaenv
