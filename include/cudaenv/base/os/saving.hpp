#pragma once

#include "cudaenv/base/os/file.hpp"

namespace cudaenv {

// Changes to the disk that a crash or a full disk cannot leave half done.

/// Replaces a file in one step, keeping its mode and any link that leads to it.
void replace_file(const Path& file, std::string_view content, bool is_program = false);
/// The same, except that a file with several names keeps them all.
void save_users_file(const Path& file, std::string_view content);
/// Gives a file or a folder another name on the same disk, in one step.
void move_path(const Path& from, const Path& to);
/// Puts `folder` in the place of another, which ends up as `folder` or `aside`. Where that takes
/// two steps, a crash between them leaves the other as `aside` and the place empty.
void publish_folder(const Path& folder, const Path& place, const Path& aside);

/// Waits until a file's content, or a folder's names, are on the disk.
void sync_file(const Path& path);
/// The same for all below a folder.
void sync_tree(const Path& folder);

}  // namespace cudaenv
