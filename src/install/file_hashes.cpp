#include "cudaenv/install/file_hashes.hpp"

#include <sys/stat.h>

#include "cudaenv/net/sha256.hpp"

namespace cudaenv {
namespace {

/// A smaller file is quick to read again, and could pass for another: one that has taken over its
/// inode within the same tick of the clock.
constexpr std::int64_t k_least_size = 1 << 20;

}  // namespace

FileHashes::Identity FileHashes::identify(const Path& file) {
  struct stat status{};
  ::stat(file.c_str(), &status);
  return {status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
          status.st_mtim.tv_nsec};
}

FileWriting FileHashes::while_writing() {
  return
      [this](const Path& file, ByteSource& content, const std::function<void(ByteSource&)>& write) {
        HashingSource hashed(content);
        write(hashed);
        note(file, hashed.finish());
      };
}

void FileHashes::note(const Path& file, const std::string& sha256) {
  if (const Identity identity = identify(file); std::get<2>(identity) >= k_least_size) {
    const std::scoped_lock lock(m_mutex);
    m_known[identity] = sha256;
  }
}

std::string FileHashes::of(const Path& file) {
  const Identity identity = identify(file);
  {
    const std::scoped_lock lock(m_mutex);
    if (const auto found = m_known.find(identity); found != m_known.end()) {
      return found->second;
    }
  }
  return sha256_of_file(file);
}

}  // namespace cudaenv
