#pragma once

#include <array>

#include "cudaenv/base/os/file.hpp"
#include "cudaenv/base/os/programs.hpp"

namespace cudaenv {

// What a shim calls takes text, since making a Path of it would cost more than the call.

/// These follow links and never throw.
bool is_file(const std::string& path);
bool is_folder(const std::string& path);

/// The names in a folder that start with `prefix`, sorted; none if it cannot be read.
Strings list_directory(const std::string& directory, std::string_view prefix = {});
struct FolderEntry {
  enum class Type : std::uint8_t { file, folder, link, other };
  std::string name;
  Type type;
};
/// The same with what each name is, which takes no further call on most file systems.
std::vector<FolderEntry> list_entries(const Path& directory);

/// Removes a file, a link or a folder with all in it, and follows no link. Returns what failed.
std::error_code try_to_remove(const Path& path);

bool matches_glob(const std::string& text, const std::string& pattern);
/// A new folder below the system's temporary one.
Path make_temporary_folder(const char* purpose);

/// What has a name, without following a link.
struct DiskEntry {
  bool is_file;
  bool is_folder;
  bool is_this_users;
};
std::optional<DiskEntry> entry_at(const std::string& path);
bool anyone_can_write(const Path& folder);
/// Whether some other user may read it, and pass through every folder above it.
bool others_can_read(const Path& path);
/// Takes away the access of its group and of other users. On Windows the profile does that.
void make_private(const Path& path);

/// The same through renames and hard links, and no longer once the file has changed.
struct FileIdentity {
  std::int64_t size;
  std::array<std::int64_t, 4> marks;

  auto operator<=>(const FileIdentity&) const = default;
};

FileIdentity identify_file(const std::string& file);

/// Has `link` stand for a file or folder. A relative `original` starts from the link's folder.
/// Windows lets few users make links, so there a file is copied and a folder refused.
void make_link(const Path& original, const Path& link);
/// The original as it was given; empty if this is no link.
Path link_target(const std::string& link);
inline bool is_link(const Path& path) { return !link_target(path).empty(); }
/// Which disk a folder is on, until that is mounted again, and its lasting number there.
struct FolderIdentity {
  std::uint64_t disk;
  std::uint64_t number;

  bool operator==(const FolderIdentity&) const = default;
};
std::optional<FolderIdentity> identify_folder(const Path& folder);

}  // namespace cudaenv
