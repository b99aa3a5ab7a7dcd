#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <vector>

namespace cudaenv {

/// Shares the cores among more archives than there are cores. Those with the most bytes left to
/// decode go first, so that they all end together and no core idles at the end.
class DecoderTurns {
 public:
  DecoderTurns(std::size_t archives, unsigned cores) : m_claims(archives), m_cores(cores) {}

  /// To be called before each block is decoded.
  void await_turn(std::size_t archive, std::uint64_t bytes_left);
  /// For an archive that has ended, or is about to wait for the link.
  void step_aside(std::size_t archive);

 private:
  struct Claim {
    std::uint64_t weight = 0;
    std::chrono::steady_clock::time_point expires{};  ///< One that is held up elsewhere lapses.
  };

  bool claim(std::size_t archive, std::uint64_t weight);

  std::mutex m_mutex;
  std::condition_variable m_freed;
  std::vector<Claim> m_claims;
  unsigned m_cores;
};

}  // namespace cudaenv
