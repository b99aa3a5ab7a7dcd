#pragma once

#include "cudaenv/manage/planning.hpp"

namespace cudaenv {

/// Writes the lock of the nearest project, for these platforms and those that it has. With `update`
/// or a `source`, nothing of an earlier lock is kept.
void lock_project(const Strings& platforms, const std::string& source, bool update,
                  const World& world);

/// The lock beside `pin` as it has to be once the pin is saved, with `moved_to` in it.
LockFile moved_lock(const Pin& pin, const std::vector<Plan>& moved_to, const World& world);

/// Throws, with the block's line, if its components and archives do not add up.
void require_whole(const LockedInstall& locked);

/// Exactly the locked archives, from the locked source, which is asked only if something is
/// missing. Throws where the source or an installed tree has other bytes.
Plan plan_locked(const LockedInstall& locked, const Order& order, const Catalog& catalog,
                 const Root& root);

/// Why the lock does not decide a project's choice.
Error why_unlocked(const Choice& choice, const Situation& situation);

}  // namespace cudaenv
