#pragma once

#include "cudaenv/base/variables.hpp"
#include "cudaenv/model/plan.hpp"

namespace cudaenv {

/// Throws if `tree` has an nvcc that was built for this system, and does not start.
void require_starting_nvcc(const Path& tree, const Plan& plan, const Variables& variables);

}  // namespace cudaenv
