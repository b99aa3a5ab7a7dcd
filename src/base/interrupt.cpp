#include "cudaenv/base/interrupt.hpp"

#include <thread>

#include "cudaenv/base/os/process.hpp"

namespace cudaenv {
namespace {

std::atomic<bool> interrupted{false};
thread_local const std::atomic<bool>* thread_flag = nullptr;

}  // namespace

void unwind_on_interrupt() {
  catch_interrupts([](int /*signal*/) { interrupted = true; });
}

void interrupt_this_thread_on(const std::atomic<bool>& flag) { thread_flag = &flag; }

void throw_if_interrupted() {
  if (interrupted || (thread_flag != nullptr && *thread_flag)) {
    throw Error(k_interrupted, "interrupted");
  }
}

void pause_for(std::chrono::milliseconds duration) {
  for (; duration.count() > 0; duration -= k_interrupt_latency) {
    std::this_thread::sleep_for(std::min(duration, k_interrupt_latency));
    throw_if_interrupted();
  }
}

}  // namespace cudaenv
