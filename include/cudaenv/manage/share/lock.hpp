#pragma once

#include "cudaenv/manage/world.hpp"

namespace cudaenv {

/// Writes the lock of the nearest project, for these platforms and those that it has. With `update`
/// or a `source`, nothing of an earlier lock is kept.
void lock_project(const Strings& platforms, const std::string& source, bool update,
                  const World& world);

/// The lock beside `pin` as it has to be once the pin is saved, with `moved_to` in it.
LockFile moved_lock(const Pin& pin, const std::vector<Plan>& moved_to, const World& world);

/// One situation for each platform named, or for this machine's.
std::vector<Situation> on_platforms(const Strings& names, const Situation& situation);

}  // namespace cudaenv
