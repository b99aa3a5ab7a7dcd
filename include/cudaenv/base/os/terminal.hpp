#pragma once

#include "cudaenv/base/os/file.hpp"

namespace cudaenv {

enum class Stream : std::uint8_t { output, errors };

/// Throws if the output cannot be written, and ends the process in silence if its reader has gone.
void write_to(Stream stream, const std::string& text);
bool is_terminal(Stream stream);
/// 80 where there is no terminal.
std::size_t terminal_width(Stream stream);

}  // namespace cudaenv
