#pragma once

#include "cudaenv/catalog/offers.hpp"
#include "cudaenv/model/order.hpp"
#include "cudaenv/select/selection.hpp"

namespace cudaenv {

/// Throws, with the block's line, if its components and archives do not add up.
void require_whole(const LockedInstall& locked);

/// Throws if an archive of `receipt` has other bytes than the lock names.
void require_same_archives(const Plan& receipt, const LockedInstall& locked);

/// Exactly the locked archives, from the locked source, which is asked only if something is
/// missing. Throws where the source or an installed tree has other bytes.
Plan plan_locked(const LockedInstall& locked, const Order& order, const Offers& offers,
                 const Root& root);

/// Why the lock does not decide a project's choice.
Error why_unlocked(const Choice& choice, const Situation& situation);

}  // namespace cudaenv
