#pragma once

#include <chrono>

#include "cudaenv/base/variables.hpp"

namespace cudaenv {

struct Command {
  Strings arguments;  ///< The first is the program's path.
  Variables variables;
  std::optional<std::chrono::milliseconds> time_limit{};
  std::function<void()> while_running{};  ///< Called several times a second.
  std::string name{};  ///< What the program is told that it is called, if not its path. Linux only.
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

/// From here on this process is the program `arguments[0]`, in its output, its signals and its exit
/// code. Returns only by throwing.
[[noreturn]] void replace_process(const Command& command);

/// The same, except that this process waits, and returns the exit code. It passes on the signals
/// that it is sent, and dies of the one that kills the program.
int run_in_foreground(const Strings& arguments, const Variables& variables);

/// Those of `main`, in UTF-8. The first tells the name that the program was started under.
Strings process_arguments(int count, char** words);
Path this_executable();
/// The file that the caller has started, as the caller named it. It may be a link or a script.
Path started_file();
Variables process_variables();

/// What stands for the working folder once it has no name.
inline constexpr const char* k_deleted_folder = ".";
Path working_directory();

/// For the start of a process that will open files and unpack on several threads.
void prepare_for_heavy_work();
/// The first Ctrl-C or request to end calls `note` and nothing else; a second ends the process.
void catch_interrupts(void (*note)(int));

}  // namespace cudaenv
