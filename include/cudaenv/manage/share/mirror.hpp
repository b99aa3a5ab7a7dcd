#pragma once

#include "cudaenv/manage/world.hpp"
#include "cudaenv/model/order.hpp"

namespace cudaenv {

/// Copies what the order would fetch on each platform into a mirror's folder.
void fill_mirror(const Path& folder, const Order& order, const Strings& platforms,
                 const World& world);

}  // namespace cudaenv
