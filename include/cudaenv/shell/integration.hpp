#pragma once

#include "cudaenv/shell/own_files.hpp"
#include "cudaenv/shell/shell.hpp"

namespace cudaenv {

/// The functions and hooks that make `shell` follow the selection. Throws for plain `sh`.
std::string integration_code(Shell shell, const OwnFiles& own);

/// Throws for a shell that has none.
std::string completion_code(Shell shell);

}  // namespace cudaenv
