#pragma once

#include <atomic>
#include <chrono>

namespace cudaenv {

/// From now on Ctrl-C and SIGTERM unwind through `throw_if_interrupted`, so that scopes clean up.
/// A second signal ends the process at once.
void unwind_on_interrupt();
/// The calling thread also counts as interrupted once `flag` is set, which must outlive it.
void interrupt_this_thread_on(const std::atomic<bool>& flag);

void throw_if_interrupted();

/// The longest that anything waits between two calls of `throw_if_interrupted`.
inline constexpr std::chrono::milliseconds k_interrupt_latency(50);

/// A sleep that an interrupt cuts short.
void pause_for(std::chrono::milliseconds duration);

}  // namespace cudaenv
