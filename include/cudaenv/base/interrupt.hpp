#pragma once

#include <chrono>

namespace cudaenv {

/// From now on Ctrl-C and SIGTERM unwind through `throw_if_interrupted`, so that scopes clean up.
/// A second signal ends the process at once.
void unwind_on_interrupt();
void throw_if_interrupted();

/// A sleep that an interrupt cuts short.
void pause_for(std::chrono::milliseconds duration);

}  // namespace cudaenv
