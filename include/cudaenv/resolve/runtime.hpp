#pragma once

#include "cudaenv/resolve/resolution.hpp"
#include "cudaenv/select/environment.hpp"

namespace cudaenv {

/// One library that a program or a package loads, and where that comes from.
struct RuntimeLibrary {
  LibraryNeed need;
  Version cuda{};  ///< The major that it is for; before 11, the series. Empty where nothing tells.
  Path file{};     ///< Empty where it is nowhere on this machine.
  /// What has `file`, where the loader would not find that by itself: an install, or the wheels.
  std::string supplier{};
  std::optional<Install> install{};
  Symbols lacking{};  ///< What `file`, or else the best that was passed over, is too old to have.
  bool is_companion = false;  ///< Only another of NVIDIA's libraries asks for it.

  /// Whether a download could cure that.
  bool is_missing() const;
};
using RuntimeLibraries = std::vector<RuntimeLibrary>;

struct RuntimeInput {
  const LibraryNeeds& needs;
  const std::optional<Python>& python;  ///< Whose wheels may be taken.
  const Selection& selection;
  const Situation& situation;  ///< With the variables that the program gets.
  const LazyJudge& judge;
  bool takes_any = false;  ///< One that is too old is better than none.
};

/// The one place that decides what loads. For each missing name it takes the selection's, then the
/// wheels', then any install's. Of a package's variants for several majors it keeps one.
RuntimeLibraries find_runtime_libraries(const RuntimeInput& input);

/// What the driver or the GPUs cannot run, and what is too old for its user. The first is
/// `incompatible` where cudaenv would have to supply it.
Findings judge_runtime_libraries(const RuntimeLibraries& libraries, const Selection& selection,
                                 const LazyJudge& judge);
/// "ctranslate2 needs libcublas.so.12 and libcudnn.so.9", for each user.
std::string describe_needs(const RuntimeLibraries& libraries);

/// The installs that bring the missing ones, without nvcc or gcc. `selected` is what the command
/// gets besides.
Resolution resolve_downloads(const RuntimeLibraries& libraries, const Resolution& selected,
                             const Resolver& resolver);

// What those share.

Version oldest_series_of(const Version& cuda);
/// The findings that rule it out; none where the machine can run it, or is not known.
Findings obstacles_to_running(const Version& cuda, const std::optional<Version>& cudnn,
                              const Selection& selection, const Judge& judge);

}  // namespace cudaenv
