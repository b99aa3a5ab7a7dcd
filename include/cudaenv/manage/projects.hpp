#pragma once

#include "cudaenv/manage/world.hpp"
#include "cudaenv/store/project_records.hpp"

namespace cudaenv {

struct KnownProject {
  Path folder;
  std::vector<Install> installs;  ///< Those that it selects now.
  bool is_reachable = true;
  std::vector<Install> former{};  ///< Those that it selected when it was recorded.
  std::vector<Error> clashes{};   ///< Its libraries that have no build for its toolkit.

  bool uses(const Install& install) const {
    return contains(installs, install.prefix, &Install::prefix);
  }
};

/// Records the project around the working folder, if it has a pin or `run` has chosen for it. It
/// never fails.
void remember_project(const World& world, const Selection* ran = nullptr, const Path& part = {},
                      const std::map<std::string, std::string>& basis = {});
/// Adds the installs that a prebuilt program there takes libraries from. It never fails.
void remember_supplied(const Specs& installs, const World& world);
/// Changes the records of the projects that `run` has chosen for. It never fails.
void edit_records(const std::function<void(ProjectRecord&)>& edit, const World& world);

KnownProject as_it_is_now(const ProjectRecord& record, const World& world);
/// The recorded projects, and those at `others`. One that selects nothing any more has no installs.
std::vector<KnownProject> known_projects(const World& world, const std::vector<Path>& others = {});

/// Those of the pins that apply to the working folder.
std::vector<Path> pin_folders(const World& world);

Strings folders_using(const Install& install, const std::vector<KnownProject>& projects);

}  // namespace cudaenv
