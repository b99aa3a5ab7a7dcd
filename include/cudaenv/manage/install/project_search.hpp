#pragma once

#include "cudaenv/manage/world.hpp"
#include "cudaenv/store/project_records.hpp"
#include "cudaenv/store/usage.hpp"

namespace cudaenv {

/// What no record tells of.
struct FoundProjects {
  std::vector<Path> pins{};            ///< The folders that have one.
  std::vector<Path> build_files{};     ///< Those in which CMake and Meson keep their compilers.
  std::vector<ProjectRecord> moved{};  ///< With their new folders.
};

FoundProjects search_folders(const std::vector<Path>& folders, const World& world);
/// Looks through the home folder, and through the user's own part of each disk on which a project
/// is known or an install has been used.
FoundProjects search_users_folders(const std::vector<Usage>& usage, const World& world);

}  // namespace cudaenv
