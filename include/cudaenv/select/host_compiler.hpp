#pragma once

#include "cudaenv/select/environment.hpp"

namespace cudaenv {

/// `choose_gcc` on this machine, unless the user has named a compiler or turned the choice off.
CompilerChoice choose_compiler(const Version& limit, const Install* selected_gcc,
                               const Situation& situation);

/// Makes a gcc the one that build tools find. A CC or CXX of the user's stays.
void add_gcc(Environment& environment, const Path& cxx, const Situation& situation);
/// All that the toolkit's nvcc needs of the host: a compiler, and headers that it can read.
void add_toolchain(Environment& environment, const Selection& selection,
                   const Situation& situation);

}  // namespace cudaenv
