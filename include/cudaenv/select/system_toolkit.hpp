#pragma once

#include "cudaenv/base/variables.hpp"
#include "cudaenv/model/version.hpp"

namespace cudaenv {

/// The program that PATH would give if cudaenv were not there. Passes over the shims of any root,
/// links to them, and compiler caches, all of which would call a shim again.
std::optional<Path> find_system_program(const std::string& name, const Variables& variables);

/// The root of the toolkit on PATH.
std::optional<Path> system_toolkit(const Variables& variables);

/// The series of the toolkit on PATH, read from its headers; nothing is run.
std::optional<Version> system_toolkit_version(const Variables& variables);

}  // namespace cudaenv
