#pragma once

#include "cudaenv/base/variables.hpp"

namespace cudaenv {

/// How many compilers of so many GB each can run at once, within the cores and the memory that the
/// machine, a container or a batch job allows. At least one.
std::uint64_t jobs_that_fit(std::uint64_t gigabytes, const Variables& variables);

}  // namespace cudaenv
