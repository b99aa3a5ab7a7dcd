#include "cudaenv/base/variables.hpp"

#include "cudaenv/base/lookups.hpp"

namespace cudaenv {

std::string value_of(const Variables& variables, const std::string& name) {
  LookupLog::note_variable(name);
  const auto found = variables.find(name);
  return found == variables.end() ? std::string() : found->second;
}

bool is_set(const Variables& variables, const std::string& name) {
  LookupLog::note_variable(name);
  return variables.contains(name);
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

std::vector<Path> programs_on_path(const std::string& name, const Variables& variables,
                                   std::size_t most) {
  std::vector<Path> programs;
  for (const std::string& entry :
       is_set(variables, "PATH") ? list_in(variables, "PATH") : Strings{"/usr/bin", "/bin"}) {
    const Path folder = folder_of_path_entry(entry);
    if (auto program = folder.empty() ? std::nullopt : program_at(folder / name)) {
      programs.push_back(std::move(*program));
    }
    if (programs.size() == most) {
      break;
    }
  }
  return programs;
}

std::optional<Path> find_program(const std::string& name, const Variables& variables) {
  if (Path(name).has_parent_path()) {
    const auto program = program_at(name);
    return program || !is_file(name) ? program : std::optional<Path>(name);
  }
  const std::vector<Path> programs = programs_on_path(name, variables, 1);
  return programs.empty() ? std::nullopt : std::optional(programs.front());
}

}  // namespace cudaenv
