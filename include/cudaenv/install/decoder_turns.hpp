#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <vector>

namespace cudaenv {

/// Shares the cores among more archives than there are cores. Those with the most bytes waiting to
/// be decoded go first, so that they all end together and no core idles at the end.
class DecoderTurns {
 public:
  DecoderTurns(std::size_t archives, unsigned cores) : m_claims(archives), m_cores(cores) {}

  /// To be called before each block is decoded.
  void await_turn(std::size_t archive, std::uint64_t bytes_waiting);

 private:
  struct Claim {
    std::uint64_t bytes_waiting = 0;
    std::chrono::steady_clock::time_point expires{};  ///< One that is held up elsewhere lapses.
  };

  bool claim(std::size_t archive, std::uint64_t bytes_waiting);

  std::mutex m_mutex;
  std::vector<Claim> m_claims;
  unsigned m_cores;
};

}  // namespace cudaenv
