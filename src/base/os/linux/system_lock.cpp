#include "cudaenv/base/os/system_lock.hpp"

#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "cudaenv/base/os/folder_lock.hpp"

namespace cudaenv {

// NFS grants an exclusive lock only on a file that is open for writing.
SystemLock::SystemLock(const Path& file) : m_path(file), m_file(file, File::Use::share) {}

SystemLock::~SystemLock() {
  if (m_signed) {
    [[maybe_unused]] const int only_a_courtesy = ::ftruncate(m_file.handle(), 0);
  }
}

bool SystemLock::try_lock(std::string_view signature) {
  const auto is_held = [] { return errno == EAGAIN || errno == EACCES || errno == EINTR; };
  if (!m_substitute && ::flock(m_file.handle(), LOCK_EX | LOCK_NB) != 0 &&
      (is_held() || ::lockf(m_file.handle(), F_TLOCK, 0) != 0)) {
    if (is_held()) {
      return false;
    }
    m_substitute = std::make_unique<FolderLock>(m_path.string() + ".held");
  }
  if (m_substitute && !m_substitute->try_lock()) {
    return false;
  }
  // On a full disk the lock goes unsigned.
  m_signed = ::pwrite(m_file.handle(), signature.data(), signature.size(), 0) > 0;
  return true;
}

std::string SystemLock::signature() const {
  std::array<char, 256> text{};
  return ::pread(m_file.handle(), text.data(), text.size() - 1, 0) > 0 ? text.data() : "";
}

}  // namespace cudaenv
