#pragma once

#include "cudaenv/manage/world.hpp"
#include "cudaenv/project/needs.hpp"
#include "cudaenv/select/environment.hpp"

namespace cudaenv {

/// Where the command, its variables or the project name /usr/local/cuda; empty if none does.
std::string naming_of_standard_path(const Strings& command, const Environment& environment,
                                    const Needs& needs, const World& world);
/// Has that path mean `view` for the command, and warns where the map is known not to reach.
void add_path_map(Environment& environment, Strings& command, const Path& view,
                  const Install& toolkit, const World& world);
/// For a project whose build has turned out to use the path, though no file was seen to name it.
void remember_standard_path(const World& world);

}  // namespace cudaenv
