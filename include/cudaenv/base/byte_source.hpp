#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace cudaenv {

/// Bytes that can be read once, in order: a file, a download or a member of an archive.
class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  /// Fills the start of `buffer` and returns how much; 0 means the end. Throws on failure.
  virtual std::size_t read(std::span<char> buffer) = 0;

  /// Reads until the end, or until `limit` bytes have come.
  std::string read_up_to(std::size_t limit);
  /// Reads to the end and keeps nothing.
  void drain();
};

inline constexpr std::size_t k_block_size = std::size_t{256} * 1024;

}  // namespace cudaenv
