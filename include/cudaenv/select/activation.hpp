#pragma once

#include "cudaenv/select/environment.hpp"

namespace cudaenv {

/// Holds what is needed to undo an activation. Exported, so that child processes can undo it too.
inline constexpr const char* k_undo_variable = "CUDAENV_UNDO";

/// What `run` has chosen. Inside its command it comes after a pin, and before the global choice.
inline constexpr const char* k_run_variable = "CUDAENV_RUN_VERSIONS";
/// The pin whose requests those have settled, where `--source` has led to other installs.
inline constexpr const char* k_run_pin_variable = "CUDAENV_RUN_PIN";
/// The entries of LD_LIBRARY_PATH by which `run` supplies missing libraries.
inline constexpr const char* k_run_libraries_variable = "CUDAENV_RUN_LIBRARIES";
/// The installs of an activation that sends nvcc through the shims, in whatever folder it starts.
inline constexpr const char* k_shim_variable = "CUDAENV_SHIM_VERSIONS";

/// Undoes any earlier activation, then applies `environment`.
Variables activate(Variables variables, const Environment& environment);

/// Removes cudaenv's own list entries and restores earlier values, unset included. What the user
/// has changed since then stays.
Variables deactivate(Variables variables);

/// Whether `environment` is the one that was last applied.
bool is_active(const Variables& variables, const Environment& environment);

/// The variables that the last activation set.
Strings activated_names(const Variables& variables);

/// What the last activation put in front of PATH.
Strings added_to_path(const Variables& variables);
/// A PATH that was `saved` under one activation, as it would be under another.
std::string switched_path(const std::string& saved, const Variables& from, const Variables& to);

/// Records `specs` as this shell's choice.
Variables with_selectors(Variables variables, const Specs& specs);
Variables without_selectors(Variables variables);

}  // namespace cudaenv
