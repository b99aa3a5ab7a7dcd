#pragma once

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/base/reporter.hpp"
#include "cudaenv/select/root.hpp"

namespace cudaenv {

/// The sole right to change one folder under versions/, which is always whole or absent. Taking
/// it finishes or clears whatever a killed run left.
class Slot {
 public:
  Slot(const Root& root, Install install, Reporter& reporter);

  const Install& install() const { return m_install; }
  bool is_filled() const { return is_present(m_install.prefix); }
  /// An empty private folder on the same file system.
  const Path& staging() const { return m_staging.path(); }

  /// Syncs `tree` and renames it into place, replacing what was there.
  void publish(const Path& tree) const;
  /// Syncs `tree` and moves its files into the existing one.
  void extend(const Path& tree) const;
  void empty() const;

 private:
  Install m_install;
  FileLock m_lock;
  Path m_replaced;
  ScratchDirectory m_staging;
};

/// A private folder for trees whose name is not known yet. One process at a time has it.
class Workbench {
 public:
  Workbench(const Root& root, Reporter& reporter);

  const Path& path() const { return m_folder.path(); }

 private:
  FileLock m_lock;
  ScratchDirectory m_folder;
};

}  // namespace cudaenv
