#pragma once

#include "cudaenv/manage/switch/use.hpp"

namespace cudaenv {

/// What a pin is given besides the requests that were typed.
struct PinAdditions {
  Specs chosen{};  ///< By cudaenv. Typed requests overrule them.
  ComponentChoice components{};

  bool empty() const { return chosen.empty() && components.empty(); }
};

/// Returns the code that brings `world.shell` up to date.
/// `scope` is that of the project's or the user's `file`.
std::string change_pin(const Path& file, Scope scope, const SwitchOptions& options,
                       const World& world, const PinAdditions& additions = {});

// These two need a source, so they are in pin_detect.cpp, which the quick program leaves out.

/// What `local --detect` pins: what `run` would use with the `named` versions. Where no source is
/// in reach, or with `force`, it is what the files say.
PinAdditions pin_for_project(const Specs& named, bool force, const World& world);
/// What `local --for` pins.
Specs pin_for_framework(const std::string& framework, const World& world);

}  // namespace cudaenv
