#pragma once

#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// What the root's `projects` folder remembers of one project.
struct ProjectRecord {
  Path folder;
  Specs pinned{};  ///< Stands in for its pin while that cannot be read.
  Specs ran{};     ///< What the last `run` chose besides.
  /// The numbers of the folder and of those above it on the same disk.
  Strings landmarks{};
  /// What `ran` was chosen for: the files' word on each package, and the `global` toolkit.
  std::map<std::string, std::string> basis{};
  Specs supplied{};  ///< What `run` has taken libraries from, for a program that lacked them.
  bool has_modules = false;  ///< It is where `modulefiles` offers every install.

  /// Otherwise a folder that is missing may only be waiting for its disk.
  bool is_disk_mounted() const;
};

/// Writes nothing if it is known as it is.
void save_project_record(const Root& root, ProjectRecord record);
/// Returns whether there was one.
bool remove_project_record(const Root& root, const Path& folder);

std::vector<Path> project_record_files(const Root& root);
/// Blank where there is none that can be read.
ProjectRecord find_project_record(const Root& root, const Path& folder);
ProjectRecord read_project_record(const Path& file);

}  // namespace cudaenv
