#pragma once

#include "cudaenv/compat/finding.hpp"
#include "cudaenv/manage/world.hpp"
#include "cudaenv/select/environment.hpp"

namespace cudaenv {

struct SwitchOptions {
  Strings specs;  ///< With `unset`, the names of packages.
  bool unset = false;
  bool force = false;
};

/// Returns the code that brings `world.shell` up to date.
std::string switch_shell(const SwitchOptions& options, const World& world);
/// The options' SPECS. With `--force`, a library that has no build for the toolkit gets the full
/// name of one that it has, since only a full name selects such a build.
Specs forced_specs(const SwitchOptions& options, const World& world);
/// Refuses a switch to `specs` that names something incompatible or not installed, unless it is
/// forced; warns of lesser faults. `selection` is what the switch would lead to. Returns its
/// verdict.
Findings approve_switch(const Specs& specs, const Selection& selection, bool force,
                        const World& world);
/// The libraries chosen in `scope` that have no build for the toolkit that `specs` selects.
std::vector<Choice> left_over_libraries(const Specs& specs, const Selection& selection,
                                        Scope scope);

/// Warns where the selection and the wheels of the Python environment do not go together.
void mention_wheels(const Selection& selection, const Situation& situation, const World& world);

}  // namespace cudaenv
