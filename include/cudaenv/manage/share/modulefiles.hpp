#pragma once

#include "cudaenv/manage/world.hpp"
#include "cudaenv/shell/modulefile.hpp"

namespace cudaenv {

/// Makes cudaenv's modulefiles in `folder` match the installs, and touches no other.
void write_modulefiles(const Path& folder, ModuleFormat format, const World& world);

}  // namespace cudaenv
