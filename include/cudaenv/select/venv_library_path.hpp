#pragma once

#include "cudaenv/select/environment.hpp"

namespace cudaenv {

/// `environment_for`, changed so that a venv's wheels still load their own libraries, and the
/// user's programs still start. It looks at more files than a shim can afford.
Environment environment_with_venv(const Selection& selection, const Situation& situation);

}  // namespace cudaenv
