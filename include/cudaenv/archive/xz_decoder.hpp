#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

#include "cudaenv/base/byte_source.hpp"

namespace cudaenv {

/// The memory that decoders running side by side may use together. One that needs more than is
/// left waits for the others.
class DecoderMemory {
 public:
  explicit DecoderMemory(unsigned cores);

  void take(std::uint64_t bytes);
  void give_back(std::uint64_t bytes);

 private:
  std::uint64_t m_limit;
  std::uint64_t m_taken = 0;
  std::mutex m_mutex;
  std::condition_variable m_freed;
};

/// The cores worth decoding on. More would be held up by the link or the disk, and take memory.
unsigned decoding_cores();

/// What one decoder may use.
struct DecoderShare {
  unsigned threads = 1;
  DecoderMemory* memory = nullptr;
  bool has_known_hash = false;  ///< Then xz's own checksums would only cost time.
};

/// How much of a stream's start tells its kind.
inline constexpr std::size_t k_telling_bytes = 14;
inline bool is_xz(std::string_view start) { return start.starts_with("\3757zXZ"); }

/// Decodes xz, on several threads where it comes in blocks. libarchive would use one. `start` has
/// been read from `input` already.
std::unique_ptr<ByteSource> decode_xz(const std::string& start, ByteSource& input,
                                      DecoderShare share);

}  // namespace cudaenv
