#pragma once

#include "cudaenv/manage/world.hpp"
#include "cudaenv/model/order.hpp"
#include "cudaenv/shell/ci_systems.hpp"

namespace cudaenv {

/// Tells what the order installs apart from what any other does, and asks no server.
std::string cache_key(const Order& order, const World& world);
/// Installs, and hands the environment to later steps. Returns what has to be printed for that.
std::string install_for_ci(const Order& order, CiFormat format, const World& world);

}  // namespace cudaenv
