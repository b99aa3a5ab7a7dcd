#pragma once

#include <vector>

#include "cudaenv/commands/judging.hpp"
#include "cudaenv/compat/recommendation.hpp"

namespace cudaenv::commands {

/// The best of `releases`, by series. Throws `Failure::incompatible` where none can run.
Recommendation recommend_among(const std::vector<Version>& releases,
                               const std::optional<Framework>& framework, const Judge& judge);

}  // namespace cudaenv::commands
