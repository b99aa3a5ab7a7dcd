#pragma once

#include "cudaenv/select/selection.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {

/// The selected toolkit, ready to build with.
struct BuildContext {
  Selection selection;
  Install toolkit;
  /// The full environment, with the loader's path whatever the project says.
  Variables variables;
  /// This machine's GPUs' targets; empty where none is known.
  std::vector<Version> targets;
  /// The nvcc command line up to the sources.
  Strings nvcc;
};

inline constexpr const char* k_passed = "passed";
inline constexpr const char* k_failed = "failed";
inline constexpr const char* k_skipped = "skipped";

struct Step {
  std::string name;
  std::string status;
  std::string detail;
};
using Steps = std::vector<Step>;

Step files_step(const Install& install, const FileCheck& check);
/// Builds and runs a kernel or, with no compiler, gives the libraries to the command `loader`.
Steps working_steps(const BuildContext& place, const Strings& loader);

}  // namespace cudaenv
