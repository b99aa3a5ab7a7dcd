#pragma once

#include <vector>

#include "cudaenv/base/reporter.hpp"
#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/select/platform.hpp"

namespace cudaenv {

/// The folders and services that unpacking works with.
struct Workshop {
  Path staging;    ///< Private: nothing in it is run or published before its hash has matched.
  Path downloads;  ///< Outlives a failed install, so that the next one resumes.
  Platform platform;
  Catalog* catalog;
  Reporter* reporter;
};

/// Fetches, checks and unpacks `archives` side by side, and returns the folder in the staging
/// area that holds their union. Notes in each archive whether static libraries were left out.
Path unpack_archives(const Plan& plan, std::vector<Archive>& archives, const Workshop& workshop);

}  // namespace cudaenv
