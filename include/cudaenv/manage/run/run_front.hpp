#pragma once

#include "cudaenv/front/journal.hpp"
#include "cudaenv/manage/world.hpp"
#include "cudaenv/resolve/resolution.hpp"
#include "cudaenv/select/environment.hpp"

namespace cudaenv {

/// Puts the front and the path map in the command's way. Returns the view, or nothing where the
/// build's calls stay as they are.
Path add_front(Environment& environment, Strings& command, const Selection& selection,
               const Resolver& resolver, const World& world);
/// Reads the journal, and removes it.
Events take_events(const Path& journal);

}  // namespace cudaenv
