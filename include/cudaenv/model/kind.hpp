#pragma once

#include <array>
#include <cstdint>

namespace cudaenv {

/// What a package is. A layer that treats kinds apart has one switch, so the compiler finds the
/// places that a new kind has to be added to.
enum class Kind : std::uint8_t { toolkit, library, driver, compiler, tool };

struct KindTraits {
  const char* name;              ///< In data/packages.txt.
  const char* example = "9.1";   ///< A version, for hints.
  const char* nothing = "none";  ///< The request that has cudaenv supply none.
  bool has_nvcc = false;         ///< Without it an install is "runtime only".
  bool is_implied = false;       ///< It is meant where no package is named, and comes first.
  /// Nobody does without it: a project that names none inherits one, a user's first becomes their
  /// global one, and it is a failure if no source lists it.
  bool is_essential = false;
  /// Its version is CUDA's own, which may be typed as cu121 or as nvcc's number, and of which some
  /// origins know only the series.
  bool is_cuda_release = false;
  bool has_components = false;  ///< It is put together from archives that users choose among.
  bool has_builds = false;      ///< Each release comes in builds, for one toolkit or a few.
  bool needs_version = true;    ///< Otherwise its name alone means the latest.
};

inline constexpr std::array k_kinds{
    KindTraits{.name = "toolkit",
               .example = "12.4",
               .nothing = "system",
               .has_nvcc = true,
               .is_implied = true,
               .is_essential = true,
               .is_cuda_release = true,
               .has_components = true},
    KindTraits{.name = "library", .has_builds = true},
    KindTraits{.name = "driver", .needs_version = false},
    KindTraits{.name = "compiler", .example = "12"},
    KindTraits{.name = "tool", .example = "1.12", .needs_version = false}};

}  // namespace cudaenv
