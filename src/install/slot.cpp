#include "cudaenv/install/slot.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <random>

#include "cudaenv/archive/tree_writer.hpp"
#include "cudaenv/install/file_list.hpp"

namespace cudaenv {
namespace {

void sync_file_system(const Path& folder) {
  if (const File handle(folder, O_RDONLY); ::syncfs(handle.descriptor()) != 0) {
    throw errno_error("write", folder);
  }
}

/// NFS deletes no file that a job has open. Such a folder is set aside for a later run to clear.
void discard(const Path& folder) {
  std::error_code busy;
  fs::remove_all(folder, busy);
  if (busy) {
    fs::rename(folder,
               folder.parent_path() / fmt::format("busy-{:x}.staging", std::random_device()()));
  }
}

/// NFS and old kernels cannot. glibc has had a function for it only since 2.28.
bool exchange(const Path& first, const Path& second) {
  constexpr unsigned k_rename_exchange = 2;
#ifdef SYS_renameat2
  constexpr long k_renameat2 = SYS_renameat2;
#else
  constexpr long k_renameat2 = -1;
#endif
  return ::syscall(k_renameat2, AT_FDCWD, first.c_str(), AT_FDCWD, second.c_str(),
                   k_rename_exchange) == 0;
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
    fs::rename(replaced, is_present(install.prefix) ? staging : install.prefix);
    discard(staging);
  }
  discard(removed);
}

Slot::Slot(const Root& root, Install install, Reporter& reporter)
    : m_install(std::move(install)),
      m_files(root, m_install),
      m_listing_lock(root.listing_lock()),
      m_lock(m_files.lock, "working on " + m_install.title(), reporter) {
  m_files.recover(m_install);
}

Slot::~Slot() {
  std::error_code left_for_the_next_run;
  fs::remove_all(m_files.staging, left_for_the_next_run);
}

Workbench::Workbench(const Root& root, Reporter& reporter)
    : m_lock(work_lock(root, "local"), "installing local files", reporter),
      m_folder(root.work() / "local.staging") {}

void Slot::publish(const Path& tree) const {
  fs::remove_all(downloads());
  sync_file_system(tree);
  const Path& prefix = m_install.prefix;
  make_directories(prefix.parent_path());
  make_directories(staging());
  const FileLock listing(m_listing_lock);
  if (!is_filled()) {
    fs::rename(tree, prefix);
  } else if (!exchange(tree, prefix)) {
    fs::rename(prefix, m_files.replaced);
    if (::rename(tree.c_str(), prefix.c_str()) != 0) {
      const int cause = errno;
      fs::rename(m_files.replaced, prefix);
      throw system_error("write", prefix, cause);
    }
    fs::rename(m_files.replaced, staging() / "replaced");
  }
  sync_file(prefix.parent_path());
}

void Slot::extend(const Path& tree) const {
  fs::remove_all(downloads());
  // The list goes last, so that it never names a file that has not arrived.
  make_directories(staging());
  const Path list = staging() / "list";
  fs::rename(tree / k_file_list, list);
  sync_file_system(tree);
  merge_tree(tree, m_install.prefix);
  sync_file_system(m_install.prefix);
  fs::rename(list, m_install.prefix / k_file_list);
}

void Slot::empty(const std::function<void()>& forget) const {
  if (is_filled()) {
    const FileLock listing(m_listing_lock);
    fs::rename(m_install.prefix, m_files.removed);
    sync_file(m_install.prefix.parent_path());
  }
  // The room is freed first, since `forget` writes and the disk may be full.
  for (const std::string& name :
       is_real_folder(m_files.removed) ? list_directory(m_files.removed) : Strings()) {
    std::error_code busy;
    fs::remove_all(m_files.removed / name, busy);
  }
  forget();
  discard(m_files.removed);
}

}  // namespace cudaenv
