#include "cudaenv/net/download.hpp"

#include <fcntl.h>

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv {

Download::Download(const Network& network, std::string url, const Path& partial, Observer observer)
    : m_network(&network), m_url(std::move(url)), m_observer(std::move(observer)) {
  if (!local_path(m_url)) {
    make_directories(partial.parent_path());
    m_partial = std::make_unique<File>(partial, O_RDWR | O_CREAT);
  }
}

std::size_t Download::read(std::span<char> buffer) {
  m_broken = true;
  throw_if_interrupted();
  const std::size_t count = fetch(buffer);
  m_hash.update({buffer.data(), count});
  m_position += count;
  m_observer(m_position);
  m_broken = false;
  return count;
}

std::size_t Download::fetch(std::span<char> buffer) {
  if (!m_remote) {
    if (const std::size_t count = m_partial ? m_partial->read(buffer) : 0; count > 0) {
      return count;
    }
    m_remote = m_network->open(m_url, m_position);
  }
  const std::size_t count = m_remote->read(buffer);
  if (m_partial) {
    m_partial->write({buffer.data(), count});
  }
  return count;
}

std::string Download::finish() {
  drain();
  return m_hash.finish();
}

}  // namespace cudaenv
