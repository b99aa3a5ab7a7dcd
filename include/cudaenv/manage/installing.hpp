#pragma once

#include "cudaenv/install/installer.hpp"
#include "cudaenv/manage/judging.hpp"
#include "cudaenv/model/order.hpp"

namespace cudaenv {

/// A plan, the archives that were needed for it, and where its tree is or would be.
struct Installation {
  Plan plan;
  std::vector<Archive> archives;
  Path prefix;
};

/// Carries out the order from its sources or its files; a dry run only says what that would take.
std::vector<Installation> install_order(const Order& order, const World& world);
/// Adopts the toolkit at `path` or, with none, all that are found.
void adopt_toolkits(const std::string& path, bool force, const World& world);

// The steps that those and `ci` share.

/// Runs `change` with an installer, then rewrites the shims and tells the user what came of it. A
/// user's first toolkit becomes their global one, unless it cannot run here.
void install_and_report(const Plan& plan, bool force,
                        const std::function<InstallResult(const Installer&)>& change,
                        const World& world);
/// What the root and its site roots lack of `plan`.
std::vector<Archive> archives_to_fetch(const Plan& plan, bool reinstall, const Root& root);
void carry_out(const Plan& plan, bool reinstall, Catalog& catalog, const World& world);
/// What `archives` amount to, and a line for each.
std::string describe(const Plan& plan, const std::vector<Archive>& archives);
/// One line for each plan that has something to fetch, and the total.
void announce(const std::vector<Plan>& plans, bool reinstall, const World& world);
Findings judge_plans(const std::vector<Plan>& plans, const Judge& judge);
/// Only warns, since people install on one machine for another.
void mention_verdict(const std::vector<Plan>& plans, const Judge& judge, const World& world);

}  // namespace cudaenv
