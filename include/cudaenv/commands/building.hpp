#pragma once

#include <optional>

#include "cudaenv/base/process.hpp"
#include "cudaenv/commands/commands.hpp"
#include "cudaenv/select/version.hpp"

// What `verify` and `samples` have in common.

namespace cudaenv::commands {

/// The selected toolkit, ready to build with.
struct Workplace {
  Selection selection;
  Install toolkit;
  /// The full environment, with the loader's path whatever the project says.
  Variables variables;
  /// This machine's GPUs' targets; empty where none is known.
  std::vector<Version> targets;
  /// The nvcc command line up to the sources.
  Strings nvcc;

  /// Throws where no toolkit of cudaenv's is selected.
  static Workplace prepare(const Context& context);
};

/// A new folder below the system's temporary one.
Path temporary_folder(const char* purpose);

}  // namespace cudaenv::commands
