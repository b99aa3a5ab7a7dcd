#pragma once

#include <memory>

#include "cudaenv/base/files.hpp"

namespace cudaenv {

/// A lock that needs none of the file system's, and leaves nothing behind. A holder that has ended
/// loses it.
class FolderLock {
 public:
  explicit FolderLock(const Path& name);
  ~FolderLock();

  bool try_lock();

 private:
  class State;
  std::unique_ptr<State> m_state;
};

}  // namespace cudaenv
