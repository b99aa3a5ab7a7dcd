#pragma once

#include "cudaenv/manage/world.hpp"

namespace cudaenv {

/// The code that gives `world.shell` the integration, and applies the selection.
std::string start_shell(const World& world);
/// Has the user's start-up files load the integration.
void set_up_shell(Shell shell, bool dry_run, const World& world);

/// Takes those lines out again; with no shell named, for every shell.
void undo_setup(const std::optional<Shell>& shell, bool dry_run, const World& world);

}  // namespace cudaenv
