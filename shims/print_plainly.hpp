#pragma once

#include "cudaenv/base/os/terminal.hpp"

namespace cudaenv {

/// For the programs that stand in for others, whose messages have to say whose they are.
inline void print_plainly(const char* label, const Error& error) {
  std::string text = fmt::format("cudaenv: {}: {}\n", label, printable(error.what()));
  for (const std::string& hint : error.hints()) {
    text += fmt::format("hint: {}\n", printable(hint));
  }
  write_to(Stream::errors, text);
}

}  // namespace cudaenv
