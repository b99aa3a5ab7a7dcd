#pragma once

#include <optional>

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

/// The first version of at least two numbers that follows `lead` in `text`.
std::optional<Version> version_after(std::string_view text, std::string_view lead,
                                     std::size_t fewest_numbers = 2);

}  // namespace cudaenv
