#pragma once

#include "cudaenv/binary/library_needs.hpp"
#include "cudaenv/compat/judge.hpp"
#include "cudaenv/machine/python_environment.hpp"
#include "cudaenv/project/clues.hpp"
#include "cudaenv/project/pip_command.hpp"

namespace cudaenv {

/// What a command is about to do, as far as its words and its programs' files tell.
struct Workload {
  std::optional<Python> python{};  ///< The environment that it runs in, or installs into.
  std::vector<PipCommand> installs{};
  std::optional<TorchExtension> extension{};  ///< Only where the environment has a torch.
  LibraryNeeds needs{};
  std::vector<const PythonModule*> modules{};  ///< Those that may compile as it runs.
  Clues limits{};                              ///< The toolkits that those take.
  std::string ptxas_variable{};                ///< Of one whose own ptxas is too old for the GPUs.
  bool builds = true;                          ///< Otherwise it needs no nvcc.

  bool compiles_for_python() const;
  /// "cc" or "ninja".
  bool needs_program(const std::string& name) const;
};

Workload read_workload(const Strings& command, const LazyJudge& judge, const Situation& situation);

/// The step of that which sets `limits` and `ptxas_variable`.
void add_limits(Workload& workload, const LazyJudge& judge);

/// What the wheels hold for a build: `include/cublas.h`, `lib/libcublas.so`.
struct WheelParts {
  Strings owners{};  ///< Components and libraries.
  Version cuda{};    ///< The major that they are for.
  std::map<std::string, std::string> files{};
};
/// None unless it compiles for Python, since any other program is to get the selection.
WheelParts wheel_parts(const Workload& workload);

}  // namespace cudaenv
