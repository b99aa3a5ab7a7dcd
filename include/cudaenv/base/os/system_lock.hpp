#pragma once

#include <memory>

#include "cudaenv/base/os/file.hpp"

namespace cudaenv {

class FolderLock;

/// An exclusive lock on a file, given up at the end of the scope or of the process.
class SystemLock {
 public:
  explicit SystemLock(const Path& file);
  ~SystemLock();

  /// Never waits. `signature` is left for others to read while the lock is held.
  bool try_lock(std::string_view signature);
  /// Empty until the holder has signed.
  std::string signature() const;

 private:
  Path m_path;
  File m_file;
  std::unique_ptr<FolderLock> m_substitute;
  bool m_signed = false;
};

}  // namespace cudaenv
