#include "cudaenv/base/variables.hpp"

#include <unistd.h>

#include <string_view>

namespace cudaenv {

Variables process_variables() {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text(*entry);
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return variables;
}

std::string value_of(const Variables& variables, const std::string& name) {
  const auto found = variables.find(name);
  return found == variables.end() ? std::string() : found->second;
}

VariableChanges changes_between(const Variables& before, const Variables& after) {
  VariableChanges changes;
  for (const auto& [name, value] : before) {
    if (!after.contains(name)) {
      changes[name] = std::nullopt;
    }
  }
  for (const auto& [name, value] : after) {
    if (!before.contains(name) || before.at(name) != value) {
      changes[name] = value;
    }
  }
  return changes;
}

}  // namespace cudaenv
