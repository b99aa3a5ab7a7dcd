#include <array>
#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string_view>

#include "cudaenv/base/parallel.hpp"

namespace cudaenv {
namespace {

/// A ring of blocks, which one thread fills and another reads.
class Ring final : public ByteSource {
 public:
  /// False at the source's end, or once the ring is closed.
  bool fill_from(ByteSource& source) {
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [&] { return m_filled - m_emptied < k_blocks || m_closed; });
    if (m_closed) {
      return false;
    }
    lock.unlock();
    const std::span block =
        std::span(*m_bytes).subspan(m_filled % k_blocks * k_block_size, k_block_size);
    const std::size_t count = source.read(block);
    lock.lock();
    m_unread[m_filled++ % k_blocks] = {block.data(), count};
    m_changed.notify_one();
    return count > 0;
  }

  std::size_t read(std::span<char> buffer) override {
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [&] { return m_filled > m_emptied || m_closed; });
    if (m_closed) {
      throw std::runtime_error("the source has failed");
    }
    lock.unlock();
    std::string_view& unread = m_unread[m_emptied % k_blocks];
    const std::size_t count = unread.copy(buffer.data(), buffer.size());
    unread.remove_prefix(count);
    // The empty block at the end stays, for every later read.
    if (count > 0 && unread.empty()) {
      lock.lock();
      ++m_emptied;
      m_changed.notify_one();
    }
    return count;
  }

  /// Wakes the other side, for which there will be nothing more.
  void close() {
    const std::scoped_lock lock(m_mutex);
    m_closed = true;
    m_changed.notify_all();
  }

 private:
  static constexpr std::size_t k_blocks = 8;
  using Bytes = std::array<char, k_blocks * k_block_size>;

  std::unique_ptr<Bytes> m_bytes = std::make_unique_for_overwrite<Bytes>();
  std::array<std::string_view, k_blocks> m_unread;
  std::size_t m_filled = 0;
  std::size_t m_emptied = 0;
  bool m_closed = false;
  std::mutex m_mutex;
  std::condition_variable m_changed;
};

}  // namespace

void read_ahead(ByteSource& source, const std::function<void(ByteSource&)>& consume) {
  Ring ring;
  const auto closing = [&ring] {
    return std::unique_ptr<Ring, void (*)(Ring*)>(&ring, [](Ring* open) { open->close(); });
  };
  std::future<void> consumed = std::async(std::launch::async, [&] {
    const auto on_leaving = closing();
    consume(ring);
  });
  const auto on_leaving = closing();
  while (ring.fill_from(source)) {
  }
  consumed.get();
}

}  // namespace cudaenv
