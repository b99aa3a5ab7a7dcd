#pragma once

#include <chrono>

#include "cudaenv/base/os/disk.hpp"
#include "cudaenv/base/os/saving.hpp"

namespace cudaenv {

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

/// `folder / relative` as text. A Path allocates for each of its parts, which a shim has no time
/// for.
std::string name_in(std::string_view folder, std::string_view relative);

/// Whether anything has this name, a dangling link included.
bool is_present(const Path& path);
/// A folder that is not a link to one.
bool is_real_folder(const Path& path);
bool is_same_folder(const Path& first, const Path& second);
/// False where there is no such file.
bool was_written_within(const Path& file, std::chrono::seconds time);

/// Resolves only the last part of the path, which takes fewer calls. The end need not exist.
Path follow_links(Path path);

bool matches_any(const std::string& text, const Strings& patterns);

void make_directories(const Path& directory);
void remove_tree(const Path& path);
/// Writes a file that nobody else can see yet, and does not sync it.
void write_file(const Path& file, std::string_view content);
/// For the kernel's files, some of which containers and hardened kernels refuse.
std::string read_or_empty(const std::string& file);

/// Where this process prepares what is to take a file's place.
Path draft_for(const Path& file);
/// Removes the drafts of processes that have ended.
void remove_abandoned_drafts(const Path& file);

}  // namespace cudaenv
