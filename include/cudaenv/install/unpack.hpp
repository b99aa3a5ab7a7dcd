#pragma once

#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/install/file_hashes.hpp"

namespace cudaenv {

/// The folders and services that unpacking works with.
struct UnpackContext {
  Path staging;  ///< Private: nothing in it is run or published before its hash has matched.
  Path downloads;
  Platform platform;
  Source& source;
  FileHashes& hashes;
};

/// Fetches, checks and unpacks the plan's archives side by side, and returns the folder in the
/// staging area that holds their union. Notes in each archive what was left out. `earlier` is the
/// receipt of the tree that they are to join.
Path unpack_archives(Plan& plan, const Plan* earlier, const UnpackContext& context);

}  // namespace cudaenv
