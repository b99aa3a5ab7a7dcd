#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "cudaenv/net/network.hpp"
#include "cudaenv/net/sha256.hpp"

namespace cudaenv {

/// The bytes of one file, hashed as they are read. A thread of its own writes what the server sends
/// to `partial`, ahead of the reader, so that neither the link nor a decoder waits for the other.
/// The next Download with that file goes on where this one stopped.
class Download final : public ByteSource {
 public:
  /// Told after each read how many bytes have been read, and whether more lie ready.
  using Observer = std::function<void(std::uint64_t, bool)>;

  Download(const Network& network, const Url& url, std::optional<std::uint64_t> size,
           const Path& partial, Observer observer);
  ~Download() override { m_abandoned = true; }

  std::size_t read(std::span<char> buffer) override;
  /// Reads whatever is left and returns the sha256 of the whole.
  std::string finish();
  /// Whether a read has failed, as opposed to the reader of the bytes.
  bool broken() const { return m_broken; }

 private:
  void fetch(const Network& network, const Url& url, std::optional<std::uint64_t> size,
             const Path& partial);
  void announce(std::uint64_t stored);
  /// How many bytes lie ready; 0 at the end.
  std::uint64_t await_bytes();

  Observer m_observer;
  std::unique_ptr<ByteSource> m_file;
  Sha256 m_hash;
  std::uint64_t m_position = 0;
  bool m_broken = false;

  std::mutex m_mutex;
  std::condition_variable m_news;
  std::uint64_t m_stored = 0;
  bool m_ended = false;
  std::exception_ptr m_failure;
  std::atomic<bool> m_abandoned{false};
  std::jthread m_fetcher;
};

}  // namespace cudaenv
