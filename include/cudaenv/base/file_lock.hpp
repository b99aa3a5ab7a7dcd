#pragma once

#include "cudaenv/base/os/folder_lock.hpp"
#include "cudaenv/base/os/system_lock.hpp"
#include "cudaenv/base/reporter.hpp"

namespace cudaenv {

/// Holds an exclusive lock for its lifetime. A holder that has died blocks nobody, and the file is
/// never removed.
class FileLock {
 public:
  /// Waits in silence, for locks that are held only briefly.
  explicit FileLock(const Path& file);
  /// If it has to wait, it says for whom, and that they are `doing` something.
  FileLock(const Path& file, const std::string& doing, Reporter& reporter);

  /// Null if another process holds the lock.
  static std::unique_ptr<FileLock> if_free(const Path& file);

 private:
  struct NotYetTaken {};
  FileLock(const Path& file, NotYetTaken);

  bool try_lock();
  void wait();
  /// "process 12 on node7"; empty until the holder has signed.
  std::string holder() const;

  SystemLock m_lock;
};

/// Held while a user's file is read and replaced. Unlike a FileLock, it leaves nothing
/// beside it.
class EditLock {
 public:
  explicit EditLock(const Path& file);
  /// Removes the lock of an editor that was killed after it had saved.
  static void remove_abandoned(const Path& file);

 private:
  FolderLock m_lock;
};

}  // namespace cudaenv
