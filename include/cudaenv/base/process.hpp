#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <vector>

#include "cudaenv/base/files.hpp"
#include "cudaenv/base/variables.hpp"

namespace cudaenv {

struct Command {
  Strings arguments;  ///< The first is the program's path.
  Variables variables;
  std::optional<std::chrono::milliseconds> time_limit{};
  std::function<void()> while_running{};  ///< Called several times a second.
};

struct Outcome {
  int status = 0;  ///< The exit code, or 128 plus the signal.
  bool timed_out = false;
  std::string output;
  std::string errors;
};

/// Runs a command with no input and collects what it prints.
Outcome run_process(const Command& command);

/// Runs a command with no input and both outputs going to a file, and returns its status.
int run_process_into(const Command& command, const File& output);

/// Becomes the program `arguments[0]`. Returns only by throwing.
[[noreturn]] void replace_process(const Strings& arguments, const Variables& variables);

/// Every program of this name on the PATH of `variables`, in order.
std::vector<Path> programs_on_path(const std::string& name, const Variables& variables);
std::optional<Path> find_program(const std::string& name, const Variables& variables);

Path this_executable();

/// The working folder; empty if it has been deleted.
Path working_directory();

}  // namespace cudaenv
