// The part of files.hpp that writes so that a crash or a full disk loses nothing.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/files.hpp"
#include "cudaenv/base/holder.hpp"

namespace cudaenv {
namespace {

constexpr std::string_view k_draft_ending = ".new";

std::string draft_prefix(const Path& file) { return "." + file.filename().string() + "."; }

Path folder_of(const Path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

/// A draft lives for a moment. This catches those of other hosts, and from before a reboot.
bool is_old(const Path& draft) {
  std::error_code gone;
  const auto written = fs::last_write_time(draft, gone);
  return !gone && written + std::chrono::hours(1) < fs::file_time_type::clock::now();
}

void give_same_access(const File& draft, const Path& original) {
  if (struct stat status{}; ::stat(original.c_str(), &status) == 0) {
    // Only root may give a file away, but anyone may keep a group that they are in.
    [[maybe_unused]] const bool kept =
        ::fchown(draft.descriptor(), status.st_uid, status.st_gid) == 0 ||
        ::fchown(draft.descriptor(), static_cast<uid_t>(-1), status.st_gid) == 0;
    ::fchmod(draft.descriptor(), status.st_mode & 07777);
  }
}

// Room is claimed first, so that the one write cannot stop halfway.
void overwrite(const Path& file, std::string_view content) {
  File output(file, O_WRONLY);
  const auto size = static_cast<off_t>(content.size());
  if (::fallocate(output.descriptor(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 &&
      (errno == ENOSPC || errno == EDQUOT)) {
    throw errno_error("write", file);
  }
  output.write(content);
  if (::ftruncate(output.descriptor(), size) != 0 || ::fsync(output.descriptor()) != 0) {
    throw errno_error("write", file);
  }
}

}  // namespace

Path draft_for(const Path& file) {
  return folder_of(file) /
         fmt::format("{}{}{}", draft_prefix(file), Holder::this_process().str(), k_draft_ending);
}

void remove_abandoned_drafts(const Path& file) {
  const std::string prefix = draft_prefix(file);
  for (const std::string& name : list_directory(folder_of(file), prefix)) {
    const std::string rest = name.substr(prefix.size());
    const auto holder = rest.ends_with(k_draft_ending)
                            ? Holder::parse(rest.substr(0, rest.size() - k_draft_ending.size()))
                            : std::nullopt;
    if (std::error_code not_ours;
        holder && (holder->has_ended() || is_old(folder_of(file) / name))) {
      fs::remove_all(folder_of(file) / name, not_ours);
    }
  }
}

void replace_file(const Path& file, std::string_view content, unsigned new_file_mode) {
  const Path target = follow_links(file);
  remove_abandoned_drafts(target);
  const Path draft = draft_for(target);
  const int descriptor =
      ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, new_file_mode);
  if (descriptor < 0) {
    throw errno_error("write", file);
  }
  try {
    File output(descriptor, file);
    give_same_access(output, target);
    output.write(content);
    if (::fsync(descriptor) != 0 || ::rename(draft.c_str(), target.c_str()) != 0) {
      throw errno_error("write", file);
    }
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
}

void save_users_file(const Path& file, std::string_view content) {
  if (struct stat status{}; ::stat(file.c_str(), &status) == 0 && status.st_nlink > 1) {
    overwrite(file, content);
  } else {
    replace_file(file, content);
  }
}

void write_file(const Path& file, std::string_view content) {
  // What is there may be a hard link into conda's cache, or a link of an archive's choosing.
  ::unlink(file.c_str());
  File output(file, O_WRONLY | O_CREAT | O_EXCL);
  output.write(content);
  output.close();
}

void sync_file(const Path& path) {
  // Some file systems cannot sync a folder.
  if (const File file(path, O_RDONLY); ::fsync(file.descriptor()) != 0 && errno != EINVAL) {
    throw errno_error("write", path);
  }
}

}  // namespace cudaenv
