#pragma once

#include "cudaenv/machine/machine.hpp"

namespace cudaenv {

/// Reads the JSON that describes a machine. Errors name the file and the key.
Machine parse_machine(const std::string& typed, const Path& file);

std::string machine_to_json(const Machine& machine);

}  // namespace cudaenv
