#include "cudaenv/install/slot.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "cudaenv/archive/tree_writer.hpp"

namespace cudaenv {
namespace {

Path work_file(const Root& root, const Install& install, const char* kind) {
  return root.work() / fmt::format("{}-{}.{}", install.package->name, install.name.str(), kind);
}

void sync_file_system(const Path& folder) {
  if (const File handle(folder, O_RDONLY); ::syncfs(handle.descriptor()) != 0) {
    throw errno_error("write", folder);
  }
}

}  // namespace

Slot::Slot(const Root& root, Install install, Reporter& reporter)
    : m_install(std::move(install)),
      m_lock(work_file(root, m_install, "lock"),
             [&] {
               reporter.note(fmt::format("Waiting for another cudaenv that is working on {}.",
                                         m_install.title()));
             }),
      m_replaced(work_file(root, m_install, "replaced")),
      m_staging(work_file(root, m_install, "staging")) {
  // A reinstall was killed between its two renames.
  if (is_present(m_replaced) && !is_filled()) {
    fs::rename(m_replaced, m_install.prefix);
  }
  fs::remove_all(m_replaced);
}

Workbench::Workbench(const Root& root, Reporter& reporter)
    : m_lock(root.work() / "local.lock",
             [&] { reporter.note("Waiting for another cudaenv that is installing local files."); }),
      m_folder(root.work() / "local.staging") {}

void Slot::publish(const Path& tree) const {
  sync_file_system(tree);
  make_directories(m_install.prefix.parent_path());
  if (!is_filled()) {
    fs::rename(tree, m_install.prefix);
    return;
  }
  fs::rename(m_install.prefix, m_replaced);
  fs::rename(tree, m_install.prefix);
  // Under that name a half-deleted tree could be taken for a whole one.
  fs::rename(m_replaced, staging() / "replaced");
}

void Slot::extend(const Path& tree) const {
  sync_file_system(tree);
  merge_tree(tree, m_install.prefix);
}

void Slot::empty() const {
  if (is_filled()) {
    fs::rename(m_install.prefix, staging() / "removed");
  }
}

}  // namespace cudaenv
