#include "cudaenv/install/link_share.hpp"

#include <numeric>
#include <utility>

#include "cudaenv/base/interrupt.hpp"

namespace cudaenv {

using namespace std::chrono_literals;

LinkShare::LinkShare(std::vector<std::uint64_t> sizes)
    : m_sizes(std::move(sizes)), m_stored(m_sizes.size()) {}

void LinkShare::note_stored(std::size_t archive, std::uint64_t bytes) {
  const std::scoped_lock lock(m_mutex);
  m_stored[archive] = bytes;
}

bool LinkShare::is_ahead(std::size_t archive) {
  constexpr double k_clear_lead = 2e6;
  const std::scoped_lock lock(m_mutex);
  if (archive == 0 || m_stored.front() >= m_sizes.front()) {
    return false;
  }
  const auto of_the_rest = [](const std::vector<std::uint64_t>& bytes) {
    return std::accumulate(bytes.begin() + 1, bytes.end(), 0.0);
  };
  const double fraction =
      static_cast<double>(m_stored.front()) / static_cast<double>(m_sizes.front());
  return of_the_rest(m_stored) > (fraction * of_the_rest(m_sizes)) + k_clear_lead;
}

void LinkShare::give_way(std::size_t archive, std::uint64_t bytes_stored) {
  note_stored(archive, bytes_stored);
  for (auto waited = 0ms; waited < 100ms && is_ahead(archive); waited += 5ms) {
    pause_for(5ms);
  }
}

}  // namespace cudaenv
