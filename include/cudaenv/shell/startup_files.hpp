#pragma once

#include "cudaenv/shell/shell.hpp"

namespace cudaenv {

/// Whether any line of a start-up file, comments aside, fits `pattern`.
bool has_code(const std::string& content, const std::string& pattern);

/// The marked lines that load the integration. `root` is given where it is not the default.
std::string startup_block(Shell shell, const Path& program, const std::optional<Path>& root);

/// `content` with `block` added, or with its lines in place of an earlier block's. Lines that the
/// user has put between the marks stay. Unchanged where they call `cudaenv init` in words of their
/// own.
std::string with_startup_block(const std::string& content, Shell shell, const std::string& block);

/// `content` without the marks and cudaenv's lines between them, and those lines. A mark without
/// its partner, and a block whose lines the user has changed, are left alone.
std::pair<std::string, std::string> split_off_startup_blocks(const std::string& content);

/// Whether a line, inside a block or not, loads the integration.
bool calls_init(const std::string& content);

}  // namespace cudaenv
