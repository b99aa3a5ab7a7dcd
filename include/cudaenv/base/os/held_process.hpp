#pragma once

#include "cudaenv/base/os/process.hpp"

namespace cudaenv {

/// Which of a child's streams are collected. It has this process's others.
enum class Held : std::uint8_t { nothing, errors, both };

/// Runs a command that cannot tell that it is not in this process's place: where errors go to a
/// terminal, so do its own. Each of the two ends if the other is killed. Only Linux has this.
Outcome run_in_place(const Command& command, Held held);

}  // namespace cudaenv
