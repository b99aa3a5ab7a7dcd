#pragma once

#include "cudaenv/catalog/known_releases.hpp"
#include "cudaenv/model/plan.hpp"

namespace cudaenv {

/// The files of a package for one platform, patches left out.
std::vector<KnownFile> known_files(const KnownReleases& known, const Package& package,
                                   const std::string& platform);

/// The components that `choice` takes from a runfile, which cannot say beforehand what it holds.
Strings choose_runfile_components(const ComponentChoice& choice, bool has_patches,
                                  const std::string& release);

/// The plan for a release that has no manifest. Its archives have NVIDIA's addresses and no sizes.
Plan plan_known_file(const KnownReleases& known, const KnownFile& file, const Want& want);

}  // namespace cudaenv
