#pragma once

#include "cudaenv/manage/world.hpp"
#include "cudaenv/resolve/resolution.hpp"

namespace cudaenv {

/// Carries out the order from its sources or its files; a dry run only says what that would take.
std::vector<Resolved> install_order(const Order& order, const World& world);

}  // namespace cudaenv
