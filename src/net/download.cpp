#include "cudaenv/net/download.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv {
namespace {

/// Where a server that never stops is cut off; the hash then says that the file is wrong. The
/// margin is for files that NVIDIA has uploaded more than once.
std::uint64_t most_bytes(std::optional<std::uint64_t> size) {
  constexpr std::uint64_t k_largest_file = 20'000'000'000;
  return size ? std::min(*size + (*size / 10) + 1'000'000, k_largest_file) : k_largest_file;
}

}  // namespace

Download::Download(const Network& network, const Url& url, std::optional<std::uint64_t> size,
                   const Path& partial, Observer observer)
    : m_observer(std::move(observer)) {
  if (local_path(url)) {
    m_file = network.open(url);
    m_stored = network.size_of(url).value_or(0);
    m_ended = true;
    return;
  }
  make_directories(partial.parent_path());
  m_file = std::make_unique<File>(partial, File::Use::share);
  m_fetcher = std::jthread([this, &network, url, size, partial] {
    interrupt_this_thread_on(m_abandoned);
    std::exception_ptr failure;
    try {
      fetch(network, url, size, partial);
    } catch (...) {
      failure = std::current_exception();
    }
    const std::scoped_lock lock(m_mutex);
    m_failure = std::move(failure);
    m_ended = true;
    m_news.notify_one();
  });
}

void Download::fetch(const Network& network, const Url& url, std::optional<std::uint64_t> size,
                     const Path& partial) {
  const std::uint64_t kept = fs::file_size(partial);
  if (kept > 0 && kept == size) {
    announce(kept);
    return;
  }
  const auto [rest, start] = network.resume(url, kept);
  fs::resize_file(partial, start);
  File file(partial, File::Use::append);
  std::vector<char> block(k_block_size);
  for (std::uint64_t stored = start; stored < most_bytes(size);) {
    announce(stored);
    const std::size_t count = rest->read(block);
    if (count == 0) {
      break;
    }
    file.write({block.data(), count});
    stored += count;
  }
  file.close();
  announce(fs::file_size(partial));
}

void Download::announce(std::uint64_t stored) {
  const std::scoped_lock lock(m_mutex);
  m_stored = stored;
  m_news.notify_one();
}

std::uint64_t Download::await_bytes() {
  std::unique_lock lock(m_mutex);
  throw_if_interrupted();
  while (m_stored == m_position && !m_ended) {
    m_news.wait_for(lock, k_interrupt_latency);
    throw_if_interrupted();
  }
  if (m_failure) {
    std::rethrow_exception(m_failure);
  }
  return m_stored - m_position;
}

std::size_t Download::read(std::span<char> buffer) {
  m_broken = true;
  const std::uint64_t ready = await_bytes();
  const std::size_t count =
      m_file->read(buffer.first(std::min<std::uint64_t>(buffer.size(), ready)));
  m_hash.update({buffer.data(), count});
  m_position += count;
  m_observer(m_position, ready > count);
  m_broken = false;
  return count;
}

std::string Download::finish() {
  drain();
  return m_hash.finish();
}

}  // namespace cudaenv
