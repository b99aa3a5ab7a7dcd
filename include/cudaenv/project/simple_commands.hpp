#pragma once

#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// One program with its arguments, as it will be started.
struct SimpleCommand {
  Strings words;
  Path program;  ///< Empty if it is not found.
  Path directory;

  std::string name() const { return program_name(words.front()); }
};

/// What a command starts: itself, or what stands behind a launcher such as `srun`, in the text of
/// `sh -c`, or in the shell script that it names. This is a reading of words, and runs nothing.
std::vector<SimpleCommand> simple_commands(const Strings& command, const Situation& situation);

}  // namespace cudaenv
