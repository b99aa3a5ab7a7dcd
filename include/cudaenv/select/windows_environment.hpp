#pragma once

#include "cudaenv/select/environment.hpp"

namespace cudaenv {

// What an install needs on Windows, where PATH also finds DLLs and there is no loader's path.

/// All but its `bin` folder and the shims, which come last on every system.
void add_windows_toolkit(Environment& environment, const Install& toolkit);
void add_windows_library(Environment& environment, const Install& library);

}  // namespace cudaenv
