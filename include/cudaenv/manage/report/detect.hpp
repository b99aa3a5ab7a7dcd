#pragma once

#include "cudaenv/manage/world.hpp"
#include "cudaenv/project/needs.hpp"

namespace cudaenv {

/// What the project in `folder` calls for.
Needs detect_in(const Path& folder, const World& world);

}  // namespace cudaenv
