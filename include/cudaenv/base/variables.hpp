#pragma once

#include <map>
#include <optional>
#include <string>

namespace cudaenv {

/// A process's environment variables.
using Variables = std::map<std::string, std::string>;

/// New values by name; no value means that the variable goes.
using VariableChanges = std::map<std::string, std::optional<std::string>>;

Variables process_variables();

/// The value, or empty text if the variable is not set.
std::string value_of(const Variables& variables, const std::string& name);

VariableChanges changes_between(const Variables& before, const Variables& after);

}  // namespace cudaenv
