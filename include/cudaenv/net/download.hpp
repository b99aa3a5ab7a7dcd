#pragma once

#include <functional>
#include <memory>
#include <string>

#include "cudaenv/base/files.hpp"
#include "cudaenv/net/network.hpp"
#include "cudaenv/net/sha256.hpp"

namespace cudaenv {

/// The bytes of one file, hashed as they are read. What comes from a server is also kept in
/// `partial`, and the next Download with that file goes on where this one stopped.
class Download final : public ByteSource {
 public:
  /// Told the number of bytes so far; may throw to stop the download.
  using Observer = std::function<void(std::uint64_t)>;

  Download(const Network& network, std::string url, const Path& partial, Observer observer);

  std::size_t read(std::span<char> buffer) override;
  /// Reads whatever is left and returns the sha256 of the whole.
  std::string finish();
  /// Whether a read has failed, as opposed to the reader of the bytes.
  bool broken() const { return m_broken; }

 private:
  std::size_t fetch(std::span<char> buffer);

  const Network* m_network;
  std::string m_url;
  Observer m_observer;
  std::unique_ptr<File> m_partial;
  std::unique_ptr<ByteSource> m_remote;
  Sha256 m_hash;
  std::uint64_t m_position = 0;
  bool m_broken = false;
};

}  // namespace cudaenv
