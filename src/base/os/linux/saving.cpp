
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "cudaenv/base/files.hpp"

namespace cudaenv {
namespace {

void give_same_access(const File& draft, const Path& original) {
  if (struct stat status{}; ::stat(original.c_str(), &status) == 0) {
    // Only root may give a file away, but anyone may keep a group that they are in.
    [[maybe_unused]] const bool kept =
        ::fchown(draft.handle(), status.st_uid, status.st_gid) == 0 ||
        ::fchown(draft.handle(), static_cast<uid_t>(-1), status.st_gid) == 0;
    ::fchmod(draft.handle(), status.st_mode & 07777);
  }
}

// Room is claimed first, so that the one write cannot stop halfway.
void overwrite(const Path& file, std::string_view content) {
  File output(file, File::Use::share);
  const auto size = static_cast<off_t>(content.size());
  if (::fallocate(output.handle(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 &&
      (errno == ENOSPC || errno == EDQUOT)) {
    throw system_error("write", file);
  }
  output.write(content);
  if (::ftruncate(output.handle(), size) != 0 || ::fsync(output.handle()) != 0) {
    throw system_error("write", file);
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

void replace_file(const Path& file, std::string_view content, bool is_program) {
  const Path target = follow_links(file);
  remove_abandoned_drafts(target);
  const Path draft = draft_for(target);
  const int descriptor =
      ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_program ? 0777 : 0666);
  if (descriptor < 0) {
    throw system_error("write", file);
  }
  try {
    File output(descriptor, file);
    give_same_access(output, target);
    output.write(content);
    if (::fsync(descriptor) != 0 || ::rename(draft.c_str(), target.c_str()) != 0) {
      throw system_error("write", file);
    }
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
}

void save_users_file(const Path& file, std::string_view content) {
  if (struct stat status{}; ::stat(file.c_str(), &status) == 0 && status.st_nlink > 1) {
    overwrite(follow_links(file), content);
  } else {
    replace_file(file, content);
  }
}

void sync_file(const Path& path) {
  // Some file systems cannot sync a folder.
  if (const File file(path); ::fsync(file.handle()) != 0 && errno != EINVAL) {
    throw system_error("write", path);
  }
}

void sync_tree(const Path& folder) {
  if (const File opened(folder); ::syncfs(opened.handle()) != 0) {
    throw system_error("write", folder);
  }
}

void move_path(const Path& from, const Path& to) { fs::rename(from, to); }

void publish_folder(const Path& folder, const Path& place, const Path& aside) {
  if (!is_present(place)) {
    move_path(folder, place);
  } else if (!exchange(folder, place)) {
    move_path(place, aside);
    if (::rename(folder.c_str(), place.c_str()) != 0) {
      const std::error_code cause = last_error();
      move_path(aside, place);
      throw system_error("write", place, cause);
    }
  }
}

}  // namespace cudaenv
