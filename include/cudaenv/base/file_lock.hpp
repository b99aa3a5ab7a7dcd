#pragma once

#include <functional>

#include "cudaenv/base/files.hpp"

namespace cudaenv {

/// Holds an exclusive lock for its lifetime. The kernel drops it when the holder dies, so a lock
/// file that is left behind blocks nobody.
class FileLock {
 public:
  /// Calls `on_wait` once if another process holds the lock, then waits for it.
  explicit FileLock(const Path& file, const std::function<void()>& on_wait = {});

 private:
  bool try_lock();

  File m_file;
};

}  // namespace cudaenv
