#include "cudaenv/install/decoder_turns.hpp"

#include <algorithm>
#include <utility>

#include "cudaenv/base/interrupt.hpp"

namespace cudaenv {

using namespace std::chrono_literals;

void DecoderTurns::await_turn(std::size_t archive, std::uint64_t bytes_left) {
  // One that has a core keeps it a little longer, since handing it over is not free.
  constexpr std::uint64_t k_holders_bonus = 2'000'000;
  std::unique_lock lock(m_mutex);
  if (claim(archive, bytes_left + k_holders_bonus)) {
    return;
  }
  m_freed.notify_all();
  while (!claim(archive, bytes_left)) {
    m_freed.wait_for(lock, 10ms);
    throw_if_interrupted();
  }
  m_claims[archive].weight += k_holders_bonus;
}

void DecoderTurns::step_aside(std::size_t archive) {
  const std::scoped_lock lock(m_mutex);
  m_claims[archive] = {};
  m_freed.notify_all();
}

bool DecoderTurns::claim(std::size_t archive, std::uint64_t weight) {
  const auto now = std::chrono::steady_clock::now();
  m_claims[archive] = {weight, now + 200ms};
  const auto ahead = std::ranges::count_if(
      m_claims, [&](const Claim& other) { return other.expires > now && other.weight > weight; });
  return std::cmp_less(ahead, m_cores);
}

}  // namespace cudaenv
