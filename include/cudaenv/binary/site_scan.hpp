#pragma once

#include "cudaenv/binary/library_needs.hpp"

namespace cudaenv {

/// What the shared libraries in a site-packages folder need, by their paths below it. One that is
/// NVIDIA's own, and that a package has bundled, is there with no needs.
using SiteScan = std::map<std::string, FileNeeds>;

/// From the cache, unless a package has been installed or removed since.
SiteScan scan_site(const Path& site, const Situation& situation);

}  // namespace cudaenv
