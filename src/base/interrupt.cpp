#include "cudaenv/base/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <thread>

#include "cudaenv/base/error.hpp"

namespace cudaenv {
namespace {

std::atomic<bool> interrupted{false};
thread_local const std::atomic<bool>* thread_flag = nullptr;

}  // namespace

void unwind_on_interrupt() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // `| head` must not end an install. Unlike SIG_IGN, a handler is not passed on to children.
  action.sa_handler = [](int /*signal*/) {};
  action.sa_flags = SA_RESTART;
  sigaction(SIGPIPE, &action, nullptr);
}

void interrupt_this_thread_on(const std::atomic<bool>& flag) { thread_flag = &flag; }

void throw_if_interrupted() {
  if (interrupted || (thread_flag != nullptr && *thread_flag)) {
    throw Error("interrupted").as(Failure::interrupted);
  }
}

void pause_for(std::chrono::milliseconds duration) {
  for (; duration.count() > 0; duration -= k_interrupt_latency) {
    std::this_thread::sleep_for(std::min(duration, k_interrupt_latency));
    throw_if_interrupted();
  }
}

}  // namespace cudaenv
