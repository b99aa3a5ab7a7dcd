#pragma once

#include <condition_variable>

#include "cudaenv/base/collections.hpp"
#include "cudaenv/base/interrupt.hpp"

namespace cudaenv {

/// Shares the cores among more archives than there are cores. Those with the most bytes left to
/// decode go first, so that they all end together and no core idles at the end.
class DecoderTurns {
 public:
  DecoderTurns(std::size_t archives, unsigned cores) : m_claims(archives), m_cores(cores) {}

  /// Before each block is decoded. With none to follow for now, the core is free afterwards.
  void await_turn(std::size_t archive, std::uint64_t bytes_left, bool more_is_ready) {
    // One that has a core keeps it a little longer, since handing it over is not free.
    constexpr std::uint64_t k_holders_bonus = 2'000'000;
    std::unique_lock lock(m_mutex);
    if (!claim(archive, bytes_left + k_holders_bonus)) {
      m_freed.notify_all();
      while (!claim(archive, bytes_left)) {
        m_freed.wait_for(lock, std::chrono::milliseconds(10));
        throw_if_interrupted();
      }
      m_claims[archive].weight += k_holders_bonus;
    }
    if (!more_is_ready) {
      m_claims[archive] = {};
      m_freed.notify_all();
    }
  }

 private:
  struct Claim {
    std::uint64_t weight = 0;
    std::chrono::steady_clock::time_point expires{};  ///< One that is held up elsewhere lapses.
  };

  bool claim(std::size_t archive, std::uint64_t weight) {
    const auto now = std::chrono::steady_clock::now();
    m_claims[archive] = {weight, now + std::chrono::milliseconds(200)};
    const auto leads = [&](const Claim& each) {
      return each.expires > now && each.weight > weight;
    };
    return std::ranges::count_if(m_claims, leads) < m_cores;
  }

  std::mutex m_mutex;
  std::condition_variable m_freed;
  std::vector<Claim> m_claims;
  unsigned m_cores;
};

}  // namespace cudaenv
