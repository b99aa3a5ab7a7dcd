#include "cudaenv/cli/command_info.hpp"

namespace cudaenv::cli {

const ParameterInfo* CommandInfo::option(const std::string& word) const {
  return find_first(parameters, [&](const ParameterInfo& parameter) {
    return parameter.is_option() && contains(parameter.names, word);
  });
}

Strings CommandInfo::option_names() const {
  Strings names;
  for (const auto* list : {&parameters, &common_options()}) {
    for (const ParameterInfo& parameter : *list) {
      if (parameter.is_option()) {
        names.push_back(parameter.names.back());
      }
    }
  }
  return names;
}

const CommandInfo* find_command(const Commands& commands, const std::string& word) {
  return find_first(commands, [&](const CommandInfo& command) {
    return command.name == word || contains(command.aliases, word);
  });
}

Strings command_names(const Commands& commands) {
  Strings names;
  for (const CommandInfo& command : commands) {
    if (!command.group.empty()) {
      names.push_back(command.name);
      append(names, command.aliases);
    }
  }
  return names;
}

const std::vector<ParameterInfo>& common_options() {
  static const std::vector<ParameterInfo> k_options{
      {{"-q", "--quiet"}, "", "Print only results, warnings and errors"},
      {{"-v", "--verbose"},
       "",
       "Also print each network request and each command that cudaenv runs"},
      {{"-h", "--help"}, "", "Show this help"}};
  return k_options;
}

}  // namespace cudaenv::cli
