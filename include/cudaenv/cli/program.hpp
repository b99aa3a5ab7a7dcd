#pragma once

#include "cudaenv/cli/command_line.hpp"

namespace cudaenv::cli {

/// One of the two executables. The one on PATH holds the commands that a shell waits for, and
/// hands the others to the one that loads libcurl and libarchive.
struct Program {
  void (*add_commands)(CommandLine&);
  bool is_complete;
};

/// All of `main`.
int run(const Program& program, int argc, char** argv) noexcept;

}  // namespace cudaenv::cli
