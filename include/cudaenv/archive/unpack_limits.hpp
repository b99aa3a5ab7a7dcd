#pragma once

#include "cudaenv/archive/xz_decoder.hpp"
#include "cudaenv/base/error.hpp"

namespace cudaenv {

/// What one file may cost to unpack, the archives inside it included. Each count throws once it is
/// past its limit; docs/reference/guarantees.md lists them.
class UnpackLimits {
 public:
  explicit UnpackLimits(DecoderShare share = {}) : m_share(share) {}

  /// One archive being read, for as long as it is.
  class Level {
   public:
    explicit Level(UnpackLimits& limits);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --*m_depth; }

    bool is_outermost() const { return m_outermost; }

   private:
    int* m_depth;
    bool m_outermost;
  };

  DecoderShare share() const { return m_share; }
  void count_member(const std::string& path, const std::string& link_target,
                    std::uint64_t stated_size);
  void count_packed(std::size_t bytes) { m_packed += bytes; }
  void count_unpacked(std::size_t bytes);

 private:
  DecoderShare m_share;
  int m_depth = 0;
  std::uint64_t m_members = 0;
  std::uint64_t m_name_bytes = 0;
  std::uint64_t m_packed = 0;
  std::uint64_t m_unpacked = 0;
};

/// The error for an archive that no honest packer writes.
template <typename... Args>
Error unsafe_archive(fmt::format_string<Args...> format, Args&&... args) {
  return Error(k_unsafe_archive, format, std::forward<Args>(args)...)
      .with_hint("do not trust this archive or the place it came from");
}

}  // namespace cudaenv
