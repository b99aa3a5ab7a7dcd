#pragma once

#include "cudaenv/cli/command_info.hpp"

namespace cudaenv::cli {

/// For a terminal of this many columns.
std::string overview(const Commands& commands, std::size_t width);
std::string help_for(const CommandInfo& command, std::size_t width);

/// docs/reference/commands.md.
std::string markdown_reference(const Commands& commands);
std::string man_page(const Commands& commands, const std::string& version);

}  // namespace cudaenv::cli
