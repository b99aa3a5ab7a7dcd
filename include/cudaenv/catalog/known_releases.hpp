#pragma once

#include "cudaenv/model/plan.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// A runfile, a patch or a library's archive that no manifest lists.
struct KnownFile {
  std::string package;
  Version version;
  Version cuda;
  int patch = 0;  ///< From 1 for a patch runfile.
  std::string platform;
  std::string url;
  Strings sha256;  ///< The current upload's first, then earlier ones'. Empty if none is known.
};

/// The versions of the compiler and the runtime in one release.
struct ReleaseBuild {
  Version release;
  Version nvcc;
  Version cudart;
};

/// data/releases.json, or the copy of it that the root holds.
struct KnownReleases {
  std::map<std::string, std::vector<Version>> manifests;
  std::vector<ReleaseBuild> builds;
  std::vector<KnownFile> files;

  static KnownReleases load(const Root& root);

  /// With `cuda`, only those of a library's releases that may serve it.
  std::vector<Version> versions_of(const std::string& package, const Version& cuda = {}) const;
  const KnownFile* find_by_hash(const std::string& sha256) const;
  /// The one release that has these builds; either may be empty if it is not known.
  std::optional<Version> release_with(const Version& nvcc, const Version& cudart) const;
};

/// The files of a package for one platform, patches left out.
std::vector<KnownFile> known_files(const KnownReleases& known, const Package& package,
                                   const std::string& platform);

/// The components that `choice` takes from a runfile, which cannot say beforehand what it holds.
Strings choose_runfile_components(const ComponentChoice& choice, bool has_patches,
                                  const std::string& release);

/// The plan for a release that has no manifest. Its archives have NVIDIA's addresses and no sizes.
Plan plan_known_file(const KnownReleases& known, const KnownFile& file, const Want& want);

}  // namespace cudaenv
