#pragma once

#include "cudaenv/model/plan.hpp"

namespace cudaenv {

/// The names of the `offered` components that `choice` asks for. Throws where it names something
/// that `release` does not have, or driver software.
Strings choose_components(const std::vector<Component>& offered, const ComponentChoice& choice,
                          const std::string& release);

/// Takes out of `choice` what an earlier install left there, and is neither `offered` any longer
/// nor `asked` for now. Returns the components that are lost by that.
Strings forget_withdrawn(ComponentChoice& choice, const ComponentChoice& asked,
                         const Strings& offered);

/// Whether the tree with this receipt needs nothing more for `choice`.
bool holds_all_of(const Plan& receipt, const ComponentChoice& choice);

/// What a lock or a receipt lists as a component, and has no archive for.
Strings components_without_archives(const Plan& plan);

/// The smallest of minimal, default and full that has one of a plan's components.
Profile first_profile_with(const std::string& component, const Plan& plan);

/// What a tree holds beyond its profile, as `--with` takes it.
Strings added_components(const Plan& receipt);

}  // namespace cudaenv
