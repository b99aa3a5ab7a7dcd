#include "cudaenv/base/os/disk.hpp"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <memory>

#include "cudaenv/base/files.hpp"

namespace cudaenv {

namespace {

void for_each_entry(const std::string& directory, auto take) {
  const auto close = [](DIR* stream) { ::closedir(stream); };
  const std::unique_ptr<DIR, decltype(close)> stream(::opendir(directory.c_str()), close);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream.
  while (const dirent* entry = stream ? ::readdir(stream.get()) : nullptr) {
    if (const std::string_view name = entry->d_name; name != "." && name != "..") {
      take(name, entry->d_type);
    }
  }
}

}  // namespace

bool is_file(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

bool is_folder(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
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
    struct stat status{};
    if (type == DT_UNKNOWN && ::lstat((directory / name).c_str(), &status) == 0) {
      type = IFTODT(status.st_mode);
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
  struct stat status{};
  return ::lstat(path.c_str(), &status) == 0
             ? std::optional(DiskEntry{S_ISREG(status.st_mode), S_ISDIR(status.st_mode),
                                       status.st_uid == ::geteuid()})
             : std::nullopt;
}

bool anyone_can_write(const Path& folder) {
  struct stat status{};
  return ::stat(folder.c_str(), &status) == 0 && (status.st_mode & S_IWOTH) != 0;
}

bool others_can_read(const Path& path) {
  mode_t needed = S_IRGRP | S_IROTH;
  for (Path each = real_path(path); each.has_relative_path(); each = each.parent_path()) {
    if (struct stat status{};
        ::stat(each.c_str(), &status) != 0 || (status.st_mode & needed) == 0) {
      return false;
    }
    needed = S_IXGRP | S_IXOTH;
  }
  return is_present(path);
}

void make_private(const Path& file) {
  if (::chmod(file.c_str(), S_IRUSR | S_IWUSR) != 0) {
    throw system_error("protect", file);
  }
}

FileIdentity identify_file(const std::string& file) {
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
  return std::string_view(target.data(), length < 0 ? 0 : static_cast<std::size_t>(length));
}

std::optional<FolderIdentity> identify_folder(const Path& folder) {
  struct stat status{};
  return ::stat(folder.c_str(), &status) == 0
             ? std::optional(FolderIdentity{status.st_dev, status.st_ino})
             : std::nullopt;
}

}  // namespace cudaenv
