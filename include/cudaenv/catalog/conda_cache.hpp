#pragma once

#include <map>

#include "cudaenv/model/plan.hpp"

namespace cudaenv {

/// What conda's package caches hold at one moment.
class CondaCache {
 public:
  /// `folders` is a list with commas, as in CONDA_PKGS_DIRS.
  explicit CondaCache(const std::string& folders);

  /// The folder that this very archive was unpacked to.
  std::optional<Path> folder_of(const Archive& archive) const;
  /// The check that micromamba makes of its own cache: a cleaner may have been at the folder.
  bool holds_whole(const Archive& archive) const;
  /// How much of it has arrived; 0 once it is unpacked.
  std::uint64_t downloaded_size(const Archive& archive) const;

 private:
  /// Every archive and unpacked package, by name.
  std::multimap<std::string, Path> m_entries;
};

/// The sha256 that an unpacked package states for each of its files.
std::map<Path, std::string> listed_hashes(const Path& folder);

/// NAME=VERSION=BUILD.
std::string exact_spec(const Archive& archive);

std::string package_file_name(const Archive& archive);

/// NAME-VERSION-BUILD.
std::string package_folder_name(const Archive& archive);

}  // namespace cudaenv
