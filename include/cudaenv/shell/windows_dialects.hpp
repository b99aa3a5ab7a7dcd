#pragma once

#include "cudaenv/shell/shell.hpp"

namespace cudaenv {

Dialect powershell_dialect();
Dialect cmd_dialect();

}  // namespace cudaenv
