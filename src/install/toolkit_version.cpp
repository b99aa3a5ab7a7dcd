#include "cudaenv/install/toolkit_version.hpp"

#include "cudaenv/store/file_versions.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {

std::optional<Version> toolkit_release(const VersionEvidence& evidence,
                                       const KnownReleases& known) {
  const auto stated = read_version_file(evidence.root);
  const auto stated_for = [&](const char* component) {
    return stated.contains(component) ? stated.at(component) : Version();
  };
  // In some releases the third number is a date.
  if (const Version release = stated_for("cuda"); !release.empty() && release.part(2) < 1000) {
    return release.first(3);
  }
  const Version nvcc = std::max(evidence.nvcc, stated_for("cuda_nvcc"));
  const Version cudart =
      std::max(newest_library_version(evidence.lib, "libcudart"), stated_for("cuda_cudart"));
  const Version from_text =
      version_after(read_file(evidence.root / "version.txt", 4096).value_or(""), "CUDA Version ")
          .value_or(Version());
  const Version series = header_version(evidence.include).value_or(Version());
  // Up to 10.2 a release is numbered like its compiler and its runtime.
  for (const Version& build : {from_text, nvcc, cudart}) {
    if (build.part(0) < 11 && build.size() >= 3 && build.starts_with(series)) {
      return build.first(3);
    }
  }
  if (auto release = known.release_with(nvcc, cudart); release && release->starts_with(series)) {
    return release;
  }
  for (const Version& version : {series, stated_for("cuda"), from_text, nvcc, cudart}) {
    if (version.size() >= 2) {
      return version.series();
    }
  }
  return std::nullopt;
}

}  // namespace cudaenv
