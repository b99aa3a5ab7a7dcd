#include "cudaenv/base/parallel.hpp"

#include <thread>

#include "cudaenv/base/interrupt.hpp"

namespace cudaenv {

void in_parallel(std::size_t count, unsigned threads,
                 const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr first_failure;
  const auto take_turns = [&] {
    interrupt_this_thread_on(failed);
    try {
      for (std::size_t index = next++; index < count && !failed; index = next++) {
        work(index);
      }
    } catch (...) {
      if (!failed.exchange(true)) {
        first_failure = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> workers(std::min<std::size_t>(threads, count));
    for (std::jthread& worker : workers) {
      worker = std::jthread(take_turns);
    }
  }
  if (first_failure) {
    std::rethrow_exception(first_failure);
  }
}

}  // namespace cudaenv
