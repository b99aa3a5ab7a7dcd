#pragma once

#include "cudaenv/manage/installing.hpp"

namespace cudaenv {

/// Carries out the plans of an order, or for a dry run only says what that would take. A library
/// that cannot be loaded gives way to an older one, and `plans` then holds that. Where no compiler
/// fits the toolkit, a gcc comes last.
std::vector<Installation> supply(std::vector<Plan>& plans, const Order& order, Catalog& catalog,
                                 const World& world);

/// One of those steps. `choices` say how far a library may give way.
Installation supply_one(Plan& plan, const std::vector<Choice>& choices, const Order& order,
                        Catalog& catalog, const World& world);

/// The last step by itself. Its failure is only a warning.
std::optional<Installation> supply_gcc(const Plan& toolkit, const Order& order, Catalog& catalog,
                                       const World& world);

/// The `auto-gcc` setting.
bool adds_gcc(const Situation& situation);

}  // namespace cudaenv
