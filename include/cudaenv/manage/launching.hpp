#pragma once

#include "cudaenv/manage/world.hpp"
#include "cudaenv/model/order.hpp"
#include "cudaenv/project/needs.hpp"

namespace cudaenv {

// The part of `run` that needs no source, and so is in the program that starts quickly.

/// A command, and what the user has asked for with it.
struct Errand {
  Order order;
  Strings command;
};

/// Runs the command under `selection`, which `specs` have led to.
int launch(const Strings& command, const Specs& specs, const Selection& selection,
           const World& world);

/// "--cuda asks for it", for a toolkit that the user has chosen.
std::string reason_for(const Choice& toolkit, const World& world);

/// Whether a pin names a toolkit, and with it every library that the project gets.
bool is_pinned(const Selection& selection, const World& world);

/// Whether what the sources use is added to what the user has named: not to a profile or a lock.
bool takes_detected_components(const Selection& selection, const Order& order);

}  // namespace cudaenv
