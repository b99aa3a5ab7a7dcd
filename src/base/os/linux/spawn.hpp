#pragma once

#include <sys/types.h>

#include <csignal>

#include "cudaenv/base/os/process.hpp"

namespace cudaenv {

struct Pipe {
  File reader;
  File writer;
};
Pipe make_pipe();

/// Reads both to their ends into `outcome`. `goes_on` is asked several times a second, and told
/// whether nothing has come since the last time.
void read_streams(File* output, File* errors, Outcome& outcome,
                  const std::function<bool(bool is_idle)>& goes_on);

struct ChildSetup {
  const File* input = nullptr;  ///< Null for this process's own.
  const File* output = nullptr;
  const File* errors = nullptr;
  const sigset_t* blocked = nullptr;
  int on_parents_death = SIGKILL;  ///< SIGKILL itself cannot be passed on.
};
/// Starts a command as `replace_process` would.
pid_t spawn(const Command& command, const ChildSetup& setup);

/// Ends this process as that signal has ended its child.
void die_of(int number);

}  // namespace cudaenv
