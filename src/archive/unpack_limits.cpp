#include "cudaenv/archive/unpack_limits.hpp"

namespace cudaenv {
namespace {

constexpr std::uint64_t k_gigabyte = 1'000'000'000;
constexpr int k_deepest_nesting = 5;
constexpr std::uint64_t k_most_members = 200'000;
constexpr std::size_t k_longest_name = 1024;
constexpr std::ptrdiff_t k_most_folders_deep = 40;
constexpr std::uint64_t k_most_name_bytes = 32'000'000;
constexpr std::uint64_t k_largest_member = 20 * k_gigabyte;
constexpr std::uint64_t k_most_unpacked = 100 * k_gigabyte;
constexpr std::uint64_t k_highest_ratio = 100;
/// Small archives may pack as well as they like.
constexpr std::uint64_t k_ratio_counts_from = k_gigabyte;

}  // namespace

UnpackLimits::Level::Level(UnpackLimits& limits)
    : m_depth(&limits.m_depth), m_outermost(limits.m_depth == 0) {
  if (*m_depth == k_deepest_nesting) {
    throw unsafe_archive("its archives are nested more than {} deep", k_deepest_nesting);
  }
  ++*m_depth;
}

void UnpackLimits::count_member(const std::string& path, const std::string& link_target,
                                std::uint64_t stated_size) {
  if (++m_members > k_most_members) {
    throw unsafe_archive("it has more than {} entries", k_most_members);
  }
  if (std::max(path.size(), link_target.size()) > k_longest_name ||
      std::ranges::count(path, '/') > k_most_folders_deep) {
    throw unsafe_archive("the archive entry {} has a name of more than {} bytes or {} folders",
                         excerpt(path), k_longest_name, k_most_folders_deep);
  }
  m_name_bytes += path.size() + link_target.size();
  if (m_name_bytes > k_most_name_bytes) {
    throw unsafe_archive("the names of its entries take more than {}",
                         format_size(k_most_name_bytes));
  }
  if (stated_size > k_largest_member) {
    throw unsafe_archive("the archive entry {} is {}, and the limit is {}", excerpt(path),
                         format_size(stated_size), format_size(k_largest_member));
  }
}

void UnpackLimits::count_unpacked(std::size_t bytes) {
  m_unpacked += bytes;
  if (m_unpacked > k_most_unpacked) {
    throw unsafe_archive("it unpacks to more than {}", format_size(k_most_unpacked));
  }
  if (m_unpacked > k_ratio_counts_from && m_unpacked > k_highest_ratio * m_packed) {
    throw unsafe_archive("it unpacks to more than {} times its size", k_highest_ratio);
  }
}

}  // namespace cudaenv
