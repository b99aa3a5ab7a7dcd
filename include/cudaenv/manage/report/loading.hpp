#pragma once

#include "cudaenv/manage/world.hpp"
#include "cudaenv/resolve/runtime.hpp"

namespace cudaenv {

/// What loads in this very environment, with what `run` would supply, for `inspect` and `doctor`.
struct Loading {
  RuntimeLibraries libraries;  ///< One for each name that a program or package asks for.
  Findings findings;
};

/// `command` is how the user would start what has these needs.
Loading examine_loading(const LibraryNeeds& needs, const std::optional<Python>& python,
                        const std::string& command, const Selection& selection, const Judge& judge,
                        const World& world);

}  // namespace cudaenv
