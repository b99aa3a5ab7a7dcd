#include "cudaenv/select/compiler_builds.hpp"

#include <embedded/compiler_builds.hpp>

#include "cudaenv/base/lines.hpp"

namespace cudaenv {

bool is_compiler_build(const Version& version) {
  constexpr std::uint32_t k_above_any_update = 10;
  return version.size() == 3 && version.part(0) >= 11 && version.part(2) >= k_above_any_update;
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
