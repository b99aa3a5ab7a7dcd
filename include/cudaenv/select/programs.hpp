#pragma once

#include "cudaenv/select/selection.hpp"

namespace cudaenv {

/// The names of the programs in a toolkit's bin folder.
Strings programs_of(const Install& toolkit);

/// The real file behind the shim `name`. Where there is none, its error exits with 127.
Path locate_program(const std::string& name, const Selection& selection,
                    const Situation& situation);

/// The warning or error that a toolkit has no compiler, with the way to get one.
Error runtime_only(const Install& toolkit);

}  // namespace cudaenv
