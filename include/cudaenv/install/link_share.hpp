#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

namespace cudaenv {

/// Keeps the largest archive from falling behind the others on a link that they share. With an
/// equal share its decoder would starve at first, and still be at work long after the rest.
class LinkShare {
 public:
  /// The largest comes first.
  explicit LinkShare(std::vector<std::uint64_t> sizes);

  void note_stored(std::size_t archive, std::uint64_t bytes);
  bool is_ahead(std::size_t archive);
  /// To be called between blocks. The wait is short, so no transfer ever counts as stalled.
  void give_way(std::size_t archive, std::uint64_t bytes_stored);

 private:
  std::vector<std::uint64_t> m_sizes;
  std::vector<std::uint64_t> m_stored;
  std::mutex m_mutex;
};

}  // namespace cudaenv
