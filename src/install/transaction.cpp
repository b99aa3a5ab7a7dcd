#include "cudaenv/install/transaction.hpp"

#include <random>
#include <tuple>

#include "cudaenv/install/file_list.hpp"

namespace cudaenv {
namespace {

/// NFS and Windows delete no file that a job has open. Such a folder is set aside for a later run
/// to clear.
void discard(const Path& folder) {
  if (try_to_remove(folder)) {
    move_path(folder,
              folder.parent_path() / fmt::format("busy-{:x}.staging", std::random_device()()));
  }
}

}  // namespace

Path work_lock(const Root& root, const std::string& stem) { return root.work() / (stem + ".lock"); }

Path downloads_folder(const Root& root) { return root.cache() / "downloads"; }

WorkFiles::WorkFiles(const Root& root, const Install& install) {
  const std::string stem = install.package->name + "-" + install.name.str();
  lock = work_lock(root, stem);
  staging = root.work() / (stem + ".staging");
  replaced = root.work() / (stem + ".replaced");
  removed = root.work() / (stem + ".removed");
  downloads = downloads_folder(root) / stem;
}

void WorkFiles::recover(const Install& install) const {
  discard(staging);
  if (is_present(replaced)) {
    // Under its own name a half-deleted tree could be taken for a whole one.
    move_path(replaced, is_present(install.prefix) ? staging : install.prefix);
    discard(staging);
  }
  discard(removed);
}

// The place is worked out afresh, since a linked install's prefix may be somebody else's.
InstallTransaction::InstallTransaction(const Root& root, const Install& install, Reporter& reporter)
    : m_install(root.install(*install.package, install.name)),
      m_files(root, m_install),
      m_listing_lock(root.listing_lock()),
      m_lock(m_files.lock, "working on " + m_install.title(), reporter) {
  m_files.recover(m_install);
}

InstallTransaction::~InstallTransaction() { std::ignore = try_to_remove(m_files.staging); }

ScratchLock::ScratchLock(const Root& root, Reporter& reporter)
    : m_lock(work_lock(root, "local"), "installing local files", reporter),
      m_folder(root.work() / "local.staging") {}

void InstallTransaction::publish(const Path& tree) const {
  std::ignore = try_to_remove(downloads());
  sync_tree(tree);
  const Path& prefix = m_install.prefix;
  make_directories(prefix.parent_path());
  make_directories(staging());
  const FileLock listing(m_listing_lock);
  publish_folder(tree, prefix, m_files.replaced);
  if (is_present(m_files.replaced)) {
    move_path(m_files.replaced, staging() / "replaced");
  }
  sync_file(prefix.parent_path());
}

void InstallTransaction::extend(const Path& tree) const {
  std::ignore = try_to_remove(downloads());
  // The list goes last, so that it never names a file that has not arrived.
  make_directories(staging());
  const Path list = staging() / "list";
  move_path(tree / k_file_list, list);
  sync_tree(tree);
  merge_tree(tree, m_install.prefix);
  sync_tree(m_install.prefix);
  move_path(list, m_install.prefix / k_file_list);
}

Path InstallTransaction::replica() const {
  make_directories(staging());
  Path replica = staging() / "replica";
  const auto whole = fs::copy_options::recursive | fs::copy_options::copy_symlinks;
  std::error_code no_hard_links;
  fs::copy(m_install.prefix, replica, whole | fs::copy_options::create_hard_links, no_hard_links);
  if (no_hard_links) {
    remove_tree(replica);
    fs::copy(m_install.prefix, replica, whole);
  }
  return replica;
}

void InstallTransaction::empty(const std::function<void()>& forget) const {
  if (is_filled()) {
    const FileLock listing(m_listing_lock);
    move_path(m_install.prefix, m_files.removed);
    sync_file(m_install.prefix.parent_path());
  }
  // The room is freed first, since `forget` writes and the disk may be full.
  for (const std::string& name :
       is_real_folder(m_files.removed) ? list_directory(m_files.removed) : Strings()) {
    std::ignore = try_to_remove(m_files.removed / name);
  }
  forget();
  discard(m_files.removed);
}

}  // namespace cudaenv
