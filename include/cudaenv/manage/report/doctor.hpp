#pragma once

#include "cudaenv/diagnose/inspection.hpp"
#include "cudaenv/diagnose/verification.hpp"
#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/manage/report/loading.hpp"

namespace cudaenv {

/// All that doctor finds, the worst first.
Findings examine_environment(const World& world);

/// One block for a bug report, without the user's home folder and name.
std::string write_report(const std::string& version, const std::string& findings,
                         const World& world);

struct Inspection {
  Binary binary;
  RuntimeLibraries libraries;
  Findings findings;
};
Inspection inspect_binary(const Path& file, const MachineOptions& machine, const World& world);

/// Throws where no toolkit of cudaenv's is selected.
BuildContext prepare_build(const World& world);
Steps verify_selection(const BuildContext& place, const World& world);

/// Its files' sizes, and its receipt.
Findings check_install(const Install& install);
/// The selected installs in full; of the others, only adopted ones, whose files can go at any time.
Findings check_installs(const Selection& selection, const Situation& situation);
Findings check_activate_scripts(const World& world);

}  // namespace cudaenv
