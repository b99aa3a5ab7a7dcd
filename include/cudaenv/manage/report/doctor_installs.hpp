#pragma once

#include "cudaenv/compat/finding.hpp"
#include "cudaenv/manage/world.hpp"

namespace cudaenv {

/// Its files' sizes, and its receipt.
Findings check_install(const Install& install);
/// The selected installs in full; of the others, only adopted ones, whose files can go at any time.
Findings check_installs(const Selection& selection, const Situation& situation);
Findings check_activate_scripts(const World& world);

}  // namespace cudaenv
