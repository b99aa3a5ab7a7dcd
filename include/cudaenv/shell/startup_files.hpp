#pragma once

#include "cudaenv/shell/shell.hpp"

namespace cudaenv {

/// Whether any line of a start-up file, comments aside, fits `pattern`.
bool has_code(const std::string& content, const std::string& pattern);

/// The marked lines that load the integration. `root` is given where it is not the default.
std::string startup_block(Shell shell, const Path& program, const std::optional<Path>& root);

/// `content` with `block` added, or put in place of an earlier one. Unchanged where the user
/// already calls `cudaenv init` in words of their own.
std::string with_startup_block(const std::string& content, const std::string& block);

/// `content` as it was before any block was added, and the blocks. A mark without its partner is
/// left alone.
std::pair<std::string, std::string> split_off_startup_blocks(const std::string& content);

/// Whether a line, inside a block or not, loads the integration.
bool calls_init(const std::string& content);

}  // namespace cudaenv
