#include "cudaenv/base/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "cudaenv/base/interrupt.hpp"

namespace cudaenv {
namespace {

Path with_folder_made(const Path& file) {
  make_directories(file.parent_path());
  return file;
}

}  // namespace

// NFS grants an exclusive lock only on a file that is open for writing.
FileLock::FileLock(const Path& file, const std::function<void()>& on_wait)
    : m_file(with_folder_made(file), O_RDWR | O_CREAT) {
  if (try_lock()) {
    return;
  }
  if (on_wait) {
    on_wait();
  }
  while (!try_lock()) {
    pause_for(std::chrono::milliseconds(50));
  }
}

// A file system with no locks at all counts as locked: refusing would make it unusable.
bool FileLock::try_lock() {
  if (::flock(m_file.descriptor(), LOCK_EX | LOCK_NB) == 0) {
    return true;
  }
  if (errno == EWOULDBLOCK || errno == EINTR) {
    return false;
  }
  return ::lockf(m_file.descriptor(), F_TLOCK, 0) == 0 || (errno != EAGAIN && errno != EACCES);
}

}  // namespace cudaenv
