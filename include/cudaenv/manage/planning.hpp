#pragma once

#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/manage/world.hpp"
#include "cudaenv/model/order.hpp"

namespace cudaenv {

/// What an order comes to, once the project has had its say.
struct Agenda {
  std::vector<Choice> choices;  ///< The toolkit's first.
  ComponentChoice components;
};

/// Throws if the order is `locked` and the lock does not decide all of it.
Agenda agenda_for(const Order& order, const World& world);

/// One plan for each package on the order's agenda; the toolkit's first. Where an install already
/// serves and no source need be asked, its plan is its receipt.
std::vector<Plan> plan_order(const Order& order, Catalog& catalog, const World& world);

/// The same for one package that no lock decides.
Plan plan_want(Want want, const Order& order, Catalog& catalog, const World& world);

/// Says which of a pin's requests Windows goes without.
void mention_linux_only(const Specs& pinned, const World& world);
/// One situation for each platform named, or for this machine's.
std::vector<Situation> on_platforms(const Strings& names, const Situation& situation);

}  // namespace cudaenv
