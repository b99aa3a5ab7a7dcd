#pragma once

#include "cudaenv/manage/launching.hpp"
#include "cudaenv/project/needs.hpp"

namespace cudaenv {

/// Runs the command if all that it needs is installed, and no source could have anything better.
/// Returns its exit code, or nothing if there is more to do.
std::optional<int> launch_if_ready(const Errand& errand, const World& world);

// The rules that it shares with `provide_for`.

/// The libraries that the files call for, and on which the user has said nothing.
std::vector<Need> libraries_to_add(const Needs& needs, const Selection& selection);

/// The version that the files name, then any of its major.
std::vector<Request> requests_for(const Need& library);
std::optional<Install> installed_for(const Need& library, const Version& cuda, const Root& root);

/// `specs`, with `exact` ones. What a pin or the shell has chosen stays theirs, also for a cudaenv
/// that the command runs.
Specs specs_selecting(const Specs& exact, Specs specs, const Selection& selection);

}  // namespace cudaenv
