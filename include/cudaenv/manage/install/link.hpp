#pragma once

#include "cudaenv/manage/world.hpp"

namespace cudaenv {

/// Adopts the toolkit at `path` or, with none, all that are found.
void adopt_toolkits(const std::string& path, bool force, const World& world);

}  // namespace cudaenv
