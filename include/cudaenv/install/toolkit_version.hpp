#pragma once

#include "cudaenv/catalog/known_releases.hpp"

namespace cudaenv {

/// Where a toolkit keeps what tells its version.
struct VersionEvidence {
  Path root;
  Path include;
  Path lib;
  Version nvcc{};  ///< The compiler's own build, if it is known.
};

/// The release, as exactly as the files tell it: often only the series. Nothing is run.
std::optional<Version> toolkit_release(const VersionEvidence& evidence, const KnownReleases& known);

}  // namespace cudaenv
