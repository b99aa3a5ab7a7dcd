#include "cudaenv/model/compiler_builds.hpp"

#include <embedded/compiler_builds.hpp>

#include "cudaenv/base/lines.hpp"

namespace cudaenv {

bool is_compiler_build(const Version& version) {
  constexpr std::uint32_t k_lowest_build = 20;
  if (version.size() != 3 || version.part(0) < 11 || version.part(2) < k_lowest_build) {
    return false;
  }
  // In a series whose builds are known, any other number is a slip.
  const bool series_is_known =
      contains_text(embedded::k_compiler_builds, " " + version.series().str() + ".");
  return !series_is_known || !releases_with_compiler(version).empty();
}

std::vector<Version> releases_with_compiler(const Version& build) {
  std::vector<Version> releases;
  for (const Line& line : parse_lines(embedded::k_compiler_builds)) {
    if (line.key == build.str()) {
      releases.emplace_back(line.value);
    }
  }
  return releases;
}

}  // namespace cudaenv
