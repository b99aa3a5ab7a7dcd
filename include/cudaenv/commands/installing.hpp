#pragma once

#include "cudaenv/commands/judging.hpp"
#include "cudaenv/install/installer.hpp"

// What `install`, `install --from` and `link` have in common.

namespace cudaenv::commands {

/// Runs `change` with an installer, then rewrites the shims and tells the user what came of it. A
/// user's first toolkit becomes their global one, unless it cannot run here.
void install_and_report(const Plan& plan,
                        const std::function<InstallResult(const Installer&)>& change,
                        const Context& context);

/// What `archives` amount to; `with_origins` adds addresses and hashes where there is no size.
std::string describe(const Plan& plan, const std::vector<Archive>& archives, bool with_origins);
std::vector<Archive> archives_to_fetch(const Plan& plan, bool reinstall, const Root& root);
/// Fetches what the root and its site roots lack of `plan`.
void carry_out(const Plan& plan, bool reinstall, Catalog& catalog, const Context& context);

/// Only warns, since people install on one machine for another.
void mention_verdict(const std::vector<Plan>& plans, const Judge& judge, const Context& context);

/// The entry under "installs" in `install --json`.
Json plan_to_json(const Plan& plan, const std::vector<Archive>& archives, const Root& root);

ComponentChoice choice_from(const InstallOptions& options);
std::optional<Version> cuda_from(const InstallOptions& options);

void install_from_files(const InstallOptions& options, const Context& context);

}  // namespace cudaenv::commands
