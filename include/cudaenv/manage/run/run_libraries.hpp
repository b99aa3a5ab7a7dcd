#pragma once

#include "cudaenv/manage/run/run.hpp"
#include "cudaenv/resolve/runtime.hpp"
#include "cudaenv/select/python_path.hpp"

namespace cudaenv {

// What `run` does for a program or a package that somebody else has built.

/// `environment` is the one that the command would get without.
RuntimeLibraries libraries_for(const Environment& environment, const Selection& selection,
                               const Resolver& resolver, const World& world,
                               bool takes_any = false);
/// Throws where the machine cannot run what would have to be supplied.
void require_runnable(const RuntimeLibraries& libraries, const Selection& selection,
                      const LazyJudge& judge);
/// Puts the names that the loader would not find on its path, and says so. Returns the entries
/// that it has added. Throws if one is missing.
Strings supply_libraries(Environment& environment, const RuntimeLibraries& libraries,
                         const Selection& selection, const Resolver& resolver, const World& world);

/// With the way to start the command all the same.
Error for_lack_of(const RuntimeLibraries& missing, const Error& cause);

}  // namespace cudaenv
