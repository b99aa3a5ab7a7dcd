#pragma once

#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// A folder that CMake has configured with a toolkit, which it will go on using.
struct BuildFolder {
  Path folder;
  Path toolkit;           ///< As the folder has it: an install, a view of one, or any other.
  Version cuda{};         ///< Where the cache says.
  bool is_named = false;  ///< The command builds in it. Otherwise it merely lies at hand.

  Path cache() const { return folder / "CMakeCache.txt"; }
  bool uses(const Install& install) const;
};

/// The one that the command builds in; else, with `or_at_hand`, the usual one for this folder.
std::optional<BuildFolder> find_build_folder(const Strings& command, const Situation& situation,
                                             bool or_at_hand);
/// The `binaryDir` of one of CMake's presets in `source`, or `source` itself if that cannot be
/// told.
Path folder_of_preset(const std::string& name, bool is_for_building, const Path& source,
                      const Situation& situation);

}  // namespace cudaenv
