#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "cudaenv/base/files.hpp"

namespace cudaenv {

/// A lock for file systems that have none, made of renames. It is a folder that holds one file,
/// named after its holder, who keeps touching it. A holder that has ended, or one on another host
/// whose file has not changed for half a minute, loses the lock.
class FolderLock {
 public:
  explicit FolderLock(Path folder) : m_folder(std::move(folder)) {}

  ~FolderLock();

  bool try_lock();

 private:
  bool is_abandoned(const std::string& name);
  void keep_touching();

  Path m_folder;
  fs::file_time_type m_last_touch{};
  std::chrono::steady_clock::time_point m_last_touch_seen = std::chrono::steady_clock::now();
  std::atomic<bool> m_released{false};
  std::thread m_toucher;
};

}  // namespace cudaenv
