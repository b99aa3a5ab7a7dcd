#include "cudaenv/install/file_hashes.hpp"

#include "cudaenv/net/sha256.hpp"

namespace cudaenv {
namespace {

/// A smaller file is quick to read again, and could pass for another: one that has taken over its
/// inode within the same tick of the clock.
constexpr std::int64_t k_least_size = 1 << 20;

}  // namespace

FileWriting FileHashes::while_writing() {
  return [this](const Path& file, ByteSource& content, const auto& write) {
    Sha256 hash;
    Tap hashed(content, [&](std::string_view bytes) { hash.update(bytes); });
    write(hashed);
    note(file, hash.finish());
  };
}

void FileHashes::note(const Path& file, const std::string& sha256) {
  if (const FileIdentity identity = identify_file(file); identity.size >= k_least_size) {
    const std::scoped_lock lock(m_mutex);
    m_known[identity] = sha256;
  }
}

std::string FileHashes::of(const Path& file) {
  const FileIdentity identity = identify_file(file);
  {
    const std::scoped_lock lock(m_mutex);
    if (const auto found = m_known.find(identity); found != m_known.end()) {
      return found->second;
    }
  }
  return sha256_of_file(file);
}

}  // namespace cudaenv
