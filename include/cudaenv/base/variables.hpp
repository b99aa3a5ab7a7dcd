#pragma once

#include <map>

#include "cudaenv/base/files.hpp"
#include "cudaenv/base/os/host.hpp"

namespace cudaenv {

struct CaseBlindOrder {
  bool operator()(const std::string& first, const std::string& second) const {
    return uppercase(first) < uppercase(second);
  }
};

using NameOrder = std::conditional_t<k_variables_ignore_case, CaseBlindOrder, std::less<>>;

/// A process's environment variables.
using Variables = std::map<std::string, std::string, NameOrder>;

/// New values by name; no value means that the variable goes.
using VariableChanges = std::map<std::string, std::optional<std::string>, NameOrder>;

/// The value, or empty text if the variable is not set.
std::string value_of(const Variables& variables, const std::string& name);
bool is_set(const Variables& variables, const std::string& name);

VariableChanges changes_between(const Variables& before, const Variables& after);

/// The entries of a list such as PATH, empty ones included.
Strings list_in(const Variables& variables, const std::string& name);
std::string as_list(const Strings& entries);

/// Every program of this name on the PATH of `variables`, in order.
std::vector<Path> programs_on_path(const std::string& name, const Variables& variables,
                                   std::size_t most = SIZE_MAX);
std::optional<Path> find_program(const std::string& name, const Variables& variables);

}  // namespace cudaenv
