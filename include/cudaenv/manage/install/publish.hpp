#pragma once

#include "cudaenv/install/installer.hpp"
#include "cudaenv/manage/machines.hpp"

namespace cudaenv {

struct InstallMode {
  bool force = false;
  bool is_automatic = false;      ///< See `Arrival`.
  bool may_become_global = true;  ///< If it is the user's first toolkit, and can run here.
};
/// Runs `change` with an installer, then rewrites the shims and tells the user what came of it.
void install_and_report(const Plan& plan, const InstallMode& mode,
                        const std::function<InstallResult(const Installer&)>& change,
                        const World& world);
/// For one that needs no change. It finishes what a killed run may have left, where it can write.
void confirm_installed(const Plan& plan, const Install& install, const InstallMode& mode,
                       const World& world);

}  // namespace cudaenv
