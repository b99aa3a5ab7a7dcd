#pragma once

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// The lock over everything in work/ and the downloads whose name has this stem.
Path work_lock(const Root& root, const std::string& stem);
Path downloads_folder(const Root& root);

/// The names, below the root, of what belongs to one install while it is being changed.
struct WorkFiles {
  WorkFiles(const Root& root, const Install& install);

  Path lock;
  Path staging;
  Path replaced;  ///< The earlier tree, between the two renames of a reinstall.
  Path removed;   ///< Stays until an uninstall is complete.
  Path downloads;

  /// Puts a replaced tree back if none has taken its place, and drops what is unfinished.
  void recover(const Install& install) const;
};

/// The sole right to change one folder under versions/, which is always whole or absent. Taking
/// it finishes or clears whatever a killed run left.
class InstallTransaction {
 public:
  InstallTransaction(const Root& root, const Install& install, Reporter& reporter);

  ~InstallTransaction();

  const Install& install() const { return m_install; }
  bool is_filled() const { return is_present(m_install.prefix); }
  /// A private folder on the same file system, made by whoever needs it.
  const Path& staging() const { return m_files.staging; }
  /// Outlives a failed install, so that the next one resumes.
  const Path& downloads() const { return m_files.downloads; }

  // Both first drop the downloads, which the sync would write to the disk for nothing.
  /// Syncs `tree` and renames it into place, replacing what was there.
  void publish(const Path& tree) const;
  /// Syncs `tree` and moves its files into the existing one.
  void extend(const Path& tree) const;
  /// A copy of the tree, to change and publish. Its files may be replaced, but not written to.
  Path replica() const;
  /// Deletes the tree and calls `forget`. If the run is killed before that returns, the next
  /// `recover_root` does.
  void empty(const std::function<void()>& forget) const;

 private:
  Install m_install;
  WorkFiles m_files;
  Path m_listing_lock;
  FileLock m_lock;
};

/// A private folder for trees whose name is not known yet. One process at a time has it.
class ScratchLock {
 public:
  ScratchLock(const Root& root, Reporter& reporter);

  const Path& path() const { return m_folder.path(); }

 private:
  FileLock m_lock;
  ScratchDirectory m_folder;
};

}  // namespace cudaenv
