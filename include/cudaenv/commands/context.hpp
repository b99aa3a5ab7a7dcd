#pragma once

#include <string>

#include "cudaenv/commands/console.hpp"
#include "cudaenv/select/selection.hpp"
#include "cudaenv/shell/integration.hpp"

namespace cudaenv::commands {

/// All that a command knows of the world around it.
struct Context : Situation {
  Console& console;
  OwnFiles own;
  /// A command that has printed its result and must still not exit with 0 says so here.
  int exit_code = 0;

  void warn_of(const std::vector<Error>& warnings) const;
  /// `select`, with a word for each file that it has passed over.
  Selection select_aloud(const Specs& overrides = {}) const;
  /// The path as people write it, with ~ for their home folder.
  std::string display(const Path& path) const;
};

}  // namespace cudaenv::commands
