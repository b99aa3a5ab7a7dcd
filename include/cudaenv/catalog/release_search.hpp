#pragma once

#include "cudaenv/catalog/source.hpp"

namespace cudaenv {

/// The plan for the newest release of `source` that fits `want`. Where a library was never built
/// for the toolkit, throws `k_incompatible` with the pairs that exist.
Plan plan_newest(Source& source, const Want& want);

/// Every release of a package, once each under its three-part name, the newest first.
std::vector<Release> list_releases(Source& source, const Package& package);

/// The same, each with the toolkits that it was built for.
std::vector<Release> list_builds(Source& source, const Package& package);

}  // namespace cudaenv
