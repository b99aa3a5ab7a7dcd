#include "cudaenv/base/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <thread>

#include "cudaenv/base/error.hpp"

namespace cudaenv {
namespace {

std::atomic<bool> interrupted{false};

}  // namespace

void unwind_on_interrupt() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

void throw_if_interrupted() {
  if (interrupted) {
    throw Error("interrupted").as(Failure::interrupted);
  }
}

void pause_for(std::chrono::milliseconds duration) {
  constexpr std::chrono::milliseconds k_step(50);
  for (; duration.count() > 0; duration -= k_step) {
    std::this_thread::sleep_for(std::min(duration, k_step));
    throw_if_interrupted();
  }
}

}  // namespace cudaenv
