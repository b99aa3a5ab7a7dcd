#include "cudaenv/base/os/disk.hpp"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <memory>

#include "cudaenv/base/files.hpp"
#include "cudaenv/base/lookups.hpp"

namespace cudaenv {
namespace {

/// The part of a file's status that stays while its content changes.
struct Status {
  std::uint64_t mode;
  std::uint64_t is_this_users;
  FolderIdentity identity;
};

/// All zero where there is no such file.
Status status_for(Lookup kind, const std::string& path) {
  struct stat found{};
  const bool is_entry = kind == Lookup::entry;
  Status status{};
  if ((is_entry ? ::lstat : ::stat)(path.c_str(), &found) == 0) {
    status = {found.st_mode,
              is_entry && found.st_uid == ::geteuid() ? 1U : 0U,
              {found.st_dev, found.st_ino}};
  }
  LookupLog::note(kind, path, bytes_of(status));
  return status;
}

void for_each_entry(const std::string& directory, auto take) {
  const auto close = [](DIR* stream) { ::closedir(stream); };
  const std::unique_ptr<DIR, decltype(close)> stream(::opendir(directory.c_str()), close);
  std::size_t digest = 0;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream.
  while (const dirent* entry = stream ? ::readdir(stream.get()) : nullptr) {
    if (const std::string_view name = entry->d_name; name != "." && name != "..") {
      take(name, entry->d_type);
      digest += std::hash<std::string_view>()(name) * (1U + (2U * entry->d_type));
    }
  }
  LookupLog::note(Lookup::listing, directory, bytes_of(digest));
}

}  // namespace

bool is_file(const std::string& path) { return S_ISREG(status_for(Lookup::status, path).mode); }

bool is_folder(const std::string& path) { return S_ISDIR(status_for(Lookup::status, path).mode); }

bool is_program(const std::string& path) {
  const std::uint64_t mode = status_for(Lookup::status, path).mode;
  return S_ISREG(mode) && (mode & 0111) != 0;
}

Strings list_directory(const std::string& directory, std::string_view prefix) {
  Strings names;
  for_each_entry(directory, [&](std::string_view name, unsigned /*type*/) {
    if (name.starts_with(prefix)) {
      names.emplace_back(name);
    }
  });
  std::ranges::sort(names);
  return names;
}

std::vector<FolderEntry> list_entries(const Path& directory) {
  std::vector<FolderEntry> entries;
  for_each_entry(directory, [&](std::string_view name, unsigned type) {
    if (type == DT_UNKNOWN) {
      type = IFTODT(status_for(Lookup::entry, directory / name).mode);
    }
    using enum FolderEntry::Type;
    entries.push_back({std::string(name), type == DT_REG   ? file
                                          : type == DT_DIR ? folder
                                          : type == DT_LNK ? link
                                                           : other});
  });
  std::ranges::sort(entries, {}, &FolderEntry::name);
  return entries;
}

std::error_code try_to_remove(const Path& path) {
  std::error_code failure;
  fs::remove_all(path, failure);
  return failure;
}

bool matches_glob(const std::string& text, const std::string& pattern) {
  return ::fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

Path make_temporary_folder(const char* purpose) {
  std::string name = fs::temp_directory_path() / fmt::format("cudaenv-{}-XXXXXX", purpose);
  return ::mkdtemp(name.data()) != nullptr ? name : throw system_error("create", name);
}

std::optional<DiskEntry> entry_at(const std::string& path) {
  const Status status = status_for(Lookup::entry, path);
  return status.mode != 0 ? std::optional(DiskEntry{S_ISREG(status.mode), S_ISDIR(status.mode),
                                                    status.is_this_users != 0})
                          : std::nullopt;
}

bool anyone_can_write(const Path& folder) {
  return (status_for(Lookup::status, folder).mode & S_IWOTH) != 0;
}

bool others_can_read(const Path& path) {
  mode_t needed = S_IRGRP | S_IROTH;
  for (Path each = real_path(path); each.has_relative_path(); each = each.parent_path()) {
    if ((status_for(Lookup::status, each).mode & needed) == 0) {
      return false;
    }
    needed = S_IXGRP | S_IXOTH;
  }
  return is_present(path);
}

void make_private(const Path& path) {
  if (::chmod(path.c_str(), is_folder(path) ? S_IRWXU : S_IRUSR | S_IWUSR) != 0) {
    throw system_error("protect", path);
  }
}

FileIdentity identify_file(const std::string& file) {
  LookupLog::note_unrepeatable();
  struct stat status{};
  ::stat(file.c_str(), &status);
  return {status.st_size,
          {static_cast<std::int64_t>(status.st_dev), static_cast<std::int64_t>(status.st_ino),
           status.st_mtim.tv_sec, status.st_mtim.tv_nsec}};
}

void make_link(const Path& original, const Path& link) { fs::create_symlink(original, link); }

Path link_target(const std::string& link) {
  std::array<char, PATH_MAX> target;
  const ssize_t length = ::readlink(link.c_str(), target.data(), target.size());
  const std::string_view text(target.data(), length < 0 ? 0 : static_cast<std::size_t>(length));
  LookupLog::note(Lookup::link, link, text);
  return text;
}

std::optional<FolderIdentity> identify_folder(const Path& folder) {
  const Status status = status_for(Lookup::status, folder);
  return status.mode != 0 ? std::optional(status.identity) : std::nullopt;
}

}  // namespace cudaenv
