#pragma once

#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/commands/commands.hpp"

// Between plans and the entries of a lock file.

namespace cudaenv::commands {

/// Throws if an archive has no known hash.
LockedInstall lock_entry(const Plan& plan, const std::string& platform);

/// Exactly the locked archives, from the locked source, which is asked only if something is
/// missing. Throws where the source or an installed tree has other bytes.
Plan plan_locked(const LockedInstall& locked, const InstallOptions& options, Catalog& catalog,
                 const Root& root);

/// Why the lock does not decide a project's choice.
Error why_unlocked(const Choice& choice, const Situation& situation);

/// One situation for each platform named, or for this machine's.
std::vector<Situation> on_platforms(const Strings& names, const Situation& situation);

}  // namespace cudaenv::commands
