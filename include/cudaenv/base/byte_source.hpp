#pragma once

#include <cstddef>
#include <functional>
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
  /// Reads to the end, and hands each block to `take`.
  void pour(const std::function<void(std::string_view)>& take);
  void drain() {
    pour([](std::string_view /*block*/) {});
  }
};

inline constexpr std::size_t k_block_size = std::size_t{256} * 1024;

/// Shows `watch` all that is read through it.
class Tap final : public ByteSource {
 public:
  Tap(ByteSource& source, std::function<void(std::string_view)> watch)
      : m_source(&source), m_watch(std::move(watch)) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = m_source->read(buffer);
    m_watch({buffer.data(), count});
    return count;
  }

 private:
  ByteSource* m_source;
  std::function<void(std::string_view)> m_watch;
};

}  // namespace cudaenv
