#pragma once

#include <sys/types.h>

#include <csignal>

#include "cudaenv/base/os/process.hpp"

namespace cudaenv {

/// Starts a command as `replace_process` would, with the signals in `blocked` blocked. With an
/// `output`, both of its streams go there, and it has no input. SIGKILL cannot be passed on, so it
/// dies with this process.
pid_t spawn(const Command& command, const File* output, const sigset_t& blocked);

}  // namespace cudaenv
