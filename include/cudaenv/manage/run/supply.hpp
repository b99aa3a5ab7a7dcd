#pragma once

#include "cudaenv/manage/world.hpp"

namespace cudaenv {

/// What a front asks for where one call lacks a component.
struct SupplyRequest {
  std::string toolkit;  ///< The install's name.
  std::string source;
  Strings without;  ///< What the user has left out.
  std::string component;
};

/// Adds the component to the toolkit, and tells the journal of the `run` that is going on.
void supply_component(const SupplyRequest& request, const World& world);

}  // namespace cudaenv
