#include "cudaenv/install/decoder_turns.hpp"

#include <algorithm>
#include <utility>

#include "cudaenv/base/interrupt.hpp"

namespace cudaenv {

using namespace std::chrono_literals;

void DecoderTurns::await_turn(std::size_t archive, std::uint64_t bytes_waiting) {
  while (!claim(archive, bytes_waiting)) {
    pause_for(5ms);
  }
}

bool DecoderTurns::claim(std::size_t archive, std::uint64_t bytes_waiting) {
  // Archives that are nearly level all run, since handing a core over is not free.
  constexpr std::uint64_t k_clear_lead = 2'000'000;
  const std::scoped_lock lock(m_mutex);
  const auto now = std::chrono::steady_clock::now();
  m_claims[archive] = {bytes_waiting, now + 200ms};
  const auto ahead = std::ranges::count_if(m_claims, [&](const Claim& other) {
    return other.expires > now && other.bytes_waiting > bytes_waiting + k_clear_lead;
  });
  return std::cmp_less(ahead, m_cores);
}

}  // namespace cudaenv
