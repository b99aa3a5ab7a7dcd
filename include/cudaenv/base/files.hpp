#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "cudaenv/base/byte_source.hpp"
#include "cudaenv/base/text.hpp"

namespace cudaenv {

namespace fs = std::filesystem;
using Path = fs::path;

/// An open file descriptor.
class File final : public ByteSource {
 public:
  /// Opens with open(2)'s flags and mode; throws on failure.
  File(const Path& path, int flags, unsigned mode = 0666);
  /// Takes over an open descriptor; `name` is for messages.
  File(int descriptor, std::string name);
  ~File() override;

  std::size_t read(std::span<char> buffer) override;
  void write(std::string_view bytes);
  /// Has the disk begin on what is written so far, so that a later sync finds little to do.
  void start_writeback() const;
  /// Frees the memory of what has reached the disk, so that a large file reuses a few pages.
  void drop_from_cache() const;
  /// Closes now, to hear of write errors that a network file system reports late.
  void close();
  int descriptor() const { return m_descriptor; }

 private:
  int m_descriptor;
  std::string m_name;
};

/// A folder that starts empty and is removed with its content at the end of the scope.
class ScratchDirectory {
 public:
  explicit ScratchDirectory(Path path);
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  const Path& path() const { return m_path; }

 private:
  Path m_path;
};

/// At most `limit` bytes of a file; nothing if there is no such file. Never waits on a pipe.
std::optional<std::string> read_file(const Path& file, std::size_t limit = SIZE_MAX);

/// Replaces a file in one step, keeping its mode and any link that leads to it.
void replace_file(const Path& file, std::string_view content, unsigned new_file_mode = 0666);

/// Where this process prepares what is to take a file's place.
Path draft_for(const Path& file);
/// Removes the drafts of processes that have ended.
void remove_abandoned_drafts(const Path& file);

/// Writes a file that nobody else can see yet, and does not sync it.
void write_file(const Path& file, std::string_view content);

/// The same as `replace_file`, except that a file with several names keeps them all.
void save_users_file(const Path& file, std::string_view content);

/// Waits until a file's content, or a folder's names, are on the disk.
void sync_file(const Path& path);

/// The names in a folder that start with `prefix`, sorted; none if it cannot be read.
Strings list_directory(const Path& directory, std::string_view prefix = {});

/// These follow links and never throw.
bool is_file(const Path& path);
bool is_folder(const Path& path);
bool is_program(const Path& path);

/// Whether anything has this name, a dangling link included.
bool is_present(const Path& path);
/// A folder that is not a link to one.
bool is_real_folder(const Path& path);

/// The path with every link resolved; empty if there is no such file.
Path real_path(const Path& path);

/// Resolves only the last part of the path, which takes fewer calls. The end need not exist.
Path follow_links(Path path);

void make_directories(const Path& directory);

}  // namespace cudaenv
