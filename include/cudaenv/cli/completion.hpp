#pragma once

#include "cudaenv/cli/command_info.hpp"
#include "cudaenv/commands/context.hpp"

namespace cudaenv::cli {

/// What the last of `words`, which may be empty, could become. With none, shells offer files.
Strings complete(const Commands& commands, Strings words, const commands::Context& context);

}  // namespace cudaenv::cli
