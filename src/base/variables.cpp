#include "cudaenv/base/variables.hpp"

#include "cudaenv/base/os/host.hpp"

namespace cudaenv {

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

Strings list_in(const Variables& variables, const std::string& name) {
  return split(value_of(variables, name), k_list_separator);
}

std::string as_list(const Strings& entries) { return join(entries, {&k_list_separator, 1}); }

std::vector<Path> programs_on_path(const std::string& name, const Variables& variables) {
  std::vector<Path> programs;
  for (const std::string& directory :
       variables.contains("PATH") ? list_in(variables, "PATH") : Strings{"/usr/bin", "/bin"}) {
    if (Path program = Path(directory.empty() ? "." : directory) / name; is_program(program)) {
      programs.push_back(std::move(program));
    }
  }
  return programs;
}

std::optional<Path> find_program(const std::string& name, const Variables& variables) {
  if (contains(name, '/')) {
    return is_file(name) ? std::optional<Path>(name) : std::nullopt;
  }
  const std::vector<Path> programs = programs_on_path(name, variables);
  return programs.empty() ? std::nullopt : std::optional(programs.front());
}

}  // namespace cudaenv
