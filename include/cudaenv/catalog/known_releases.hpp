#pragma once

#include <vector>

#include "cudaenv/select/package.hpp"

namespace cudaenv {

/// The manifests that data/releases.json knows of, for servers that list none.
std::vector<Version> known_manifests(const Package& package);

}  // namespace cudaenv
