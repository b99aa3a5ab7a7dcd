#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cudaenv/base/files.hpp"
#include "cudaenv/base/variables.hpp"
#include "cudaenv/shell/shell.hpp"

namespace cudaenv {

/// The start-up files that need the integration so that this user's terminals all get it.
std::vector<Path> startup_files(Shell shell, const Variables& variables);

/// The marked lines that load the integration. `root` is given where it is not the default.
std::string startup_block(Shell shell, const Path& program, const std::optional<Path>& root);

/// `content` with `block` added, or put in place of an earlier one. Unchanged where the user
/// already calls `cudaenv init` in words of their own.
std::string with_startup_block(const std::string& content, const std::string& block);

}  // namespace cudaenv
