#pragma once

#include "cudaenv/compat/wheels.hpp"
#include "cudaenv/manage/machines.hpp"

namespace cudaenv {

/// The best set among the source's releases or, where it cannot be asked, the catalog's.
struct Advice {
  Recommendation best;
  Version cuda;  ///< These two are releases, where `best` has series.
  std::optional<Version> cudnn;
  Findings findings;
  /// The torch that runs on the GPUs, where those are known and no other framework is asked for.
  std::optional<Wheel> torch{};
};
Advice advise(const Specs& specs, const std::string& framework, const Judge& judge,
              const World& world);

/// The targets of the GPUs that `cuda` compiles for. Warns of the others, and throws if none is
/// left.
std::vector<GpuTarget> usable_targets(const Version& cuda, const Judge& judge, const World& world);

}  // namespace cudaenv
