#pragma once

#include "cudaenv/install/discovery.hpp"
#include "cudaenv/install/local_plans.hpp"
#include "cudaenv/store/venv.hpp"

namespace cudaenv {

/// Builds, below `scratch`, a standard tree of links to a foreign toolkit's files, and one more for
/// each library that lies inside it. The toolkit's tree leaves those out, so that a selected cuDNN
/// always wins. The toolkit itself is only read. On Windows there is one tree, which only names it.
std::vector<LocalPlan> plan_adoption(const ForeignToolkit& toolkit, const Version& release,
                                     const Path& scratch, const Platform& platform);

/// The same for the libraries in a venv's wheels.
std::vector<LocalPlan> plan_wheel_adoption(const Venv& venv, const Path& scratch);

}  // namespace cudaenv
