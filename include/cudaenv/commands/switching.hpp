#pragma once

#include <vector>

#include "cudaenv/commands/commands.hpp"
#include "cudaenv/select/environment.hpp"

// What `use`, `local`, `global` and the prompt's hook have in common.

namespace cudaenv::commands {

/// The options' SPECS. With `--force`, a library that has no build for the toolkit gets the full
/// name of one that it has, since only a full name selects such a build.
Specs forced_specs(const SwitchOptions& options, const Context& context);

/// Refuses a switch to `specs` that names something incompatible or not installed, unless it is
/// forced; warns of lesser faults. `selection` is what the switch would lead to.
void approve_switch(const Specs& specs, const Selection& selection, bool force,
                    const Context& context);

/// The libraries chosen in `scope` that have no build for the toolkit that `specs` selects.
std::vector<Choice> left_over_libraries(const Specs& specs, const Selection& selection,
                                        Scope scope);

/// The packages that `--unset` names; with no name, all of them.
std::vector<const Package*> packages_to_unset(const Strings& names);

/// "CUDA 12.4.1 and cuDNN 9.10.2-cuda12".
std::string describe(const Selection& selection);

/// The toolkit's name; its request and "?" where it is missing; empty under `system`.
std::string prompt_text(const Selection& selection);

struct ShellUpdate {
  /// Put cudaenv's entries first again even if the selection is the same.
  bool reapply = false;
  /// Show the selection's warnings unless this is their digest. Without it, none are shown.
  std::optional<std::string> said{};
};

/// Prints the code that takes the calling shell from `context.variables` to `variables` with the
/// selection applied. It never throws for a faulty selection: the shims then say what is wrong.
void update_shell(const Variables& variables, const ShellUpdate& update, const Context& context);

/// The environment for the selection with `specs` on top. Throws if it cannot be honoured.
Environment usable_environment(const Specs& specs, const Context& context);

}  // namespace cudaenv::commands
