#pragma once

#include "cudaenv/manage/run/run.hpp"
#include "cudaenv/select/environment.hpp"

namespace cudaenv {

// What `run` does for pip, uv, and the packages that compile as they run. A variable that the user
// has set is left alone.

/// The wheels' headers, ninja, ptxas, and the number of jobs.
void add_python_tools(Environment& environment, const Selection& selection,
                      const Workload& workload, const World& world);
/// Has pip and uv build with the environment's own torch.
void prepare_extension_build(Environment& environment, const Selection& selection,
                             const Workload& workload, const World& world);
/// Has uv take the torch that runs on these GPUs, and tells a user of pip which that is.
void choose_torch(Environment& environment, const Selection& selection, const Resolver& resolver,
                  const World& world);

}  // namespace cudaenv
