#pragma once

#include "cudaenv/diagnose/inspection.hpp"
#include "cudaenv/diagnose/verification.hpp"
#include "cudaenv/manage/report/check.hpp"

namespace cudaenv {

/// All that doctor finds, the worst first.
Findings examine_environment(const World& world);

struct Inspection {
  Binary binary;
  std::vector<NeededLibrary> libraries;
  Findings findings;
};
Inspection inspect_binary(const Path& file, const MachineOptions& machine, const World& world);

/// Throws where no toolkit of cudaenv's is selected.
BuildContext prepare_build(const World& world);
Steps verify_selection(const BuildContext& place, const World& world);

}  // namespace cudaenv
