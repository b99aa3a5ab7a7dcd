#pragma once

#include "cudaenv/manage/world.hpp"
#include "cudaenv/select/python_path.hpp"

namespace cudaenv {

/// The selection with `specs` on top.
Selection selection_for_exec(const Specs& specs, const World& world);
/// Throws if the selection cannot be honoured, and else notes its use.
void check_usable(const Selection& selection, const World& world);
/// That, and its environment.
Environment usable_environment(const Selection& selection, const World& world,
                               const Purpose& purpose = {});
/// What takes the variables to `after`, with every one that its activation has a say in or that
/// `names` lists, also where it is right already.
VariableChanges changes_to(const Variables& after, Strings names, const World& world);
/// The same for the selection with `specs` on top.
VariableChanges changes_for(const Specs& specs, const World& world);

/// With the path of its program in place of the name. Throws where PATH has none.
Strings with_program_found(Strings command, const Variables& variables);

/// Becomes the command, under the selection with `specs` on top.
[[noreturn]] void run_under(const Specs& specs, const Strings& command, const World& world);

/// The folder of the install that the words name, or of the selected one of the package that they
/// do.
Path find_prefix(const Strings& words, const World& world);

}  // namespace cudaenv
