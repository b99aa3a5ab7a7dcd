#include "cudaenv/cli/completion.hpp"

#include "cudaenv/compat/matrix.hpp"
#include "cudaenv/manage/report/list.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv::cli {
namespace {

using commands::Context;

/// The words that follow the command, as far as they are complete.
struct Typed {
  Strings positionals;
  Strings flags;
  std::string awaited_option;
};

Typed sort_words(const CommandInfo& command, std::span<const std::string> words) {
  Typed typed;
  for (const std::string& word : words) {
    const ParameterInfo* option = command.option(word);
    if (option != nullptr && !option->placeholder.empty()) {
      typed.awaited_option = option->names.back();
    } else if (word.starts_with('-')) {
      typed.flags.push_back(word);
    } else if (typed.awaited_option.empty()) {
      typed.positionals.push_back(word);
    } else if (!command.option(typed.awaited_option)->placeholder.ends_with("...")) {
      typed.awaited_option.clear();
    }
  }
  return typed;
}

Strings versions_for(const std::string& command, const Package& package, const Context& context) {
  if (contains(
          Strings{"install", "check", "recommend", "ci", "mirror", "arch", "upgrade", "components"},
          command)) {
    return available_versions(package, context);
  }
  Strings versions = names_of(context.root.installs(package));
  if (command != "uninstall" && command != "prefix") {
    versions.emplace_back(package.traits().nothing);
  }
  return versions;
}

Strings values_for(const std::string& command, const std::string& option, const Context& context) {
  static const std::map<std::string, std::string> k_words{
      {"--profile", "minimal default full runtime"},
      {"--source", join(source_names(), " ")},
      {"--platform", join(platform_names(), " ")},
      {"env --format", "sh fish csh powershell cmd dotenv json clangd"},
      {"ci --format", "github azure circleci sh powershell dotenv docker"},
      {"arch --format", "nvcc cmake torch"},
      {"modulefiles --format", "lua tcl"}};
  for (const std::string& key : {option, command + " " + option}) {
    if (k_words.contains(key)) {
      return split_words(k_words.at(key));
    }
  }
  if (const Package* package = find_package(option.substr(2))) {
    return versions_for(command, *package, context);
  }
  if (option == "--with" || option == "--without") {
    return component_names();
  }
  return option == "--for" ? built_in_matrix().framework_names() : Strings();
}

Strings shim_names(const Context& context) {
  return collect(filtered(list_directory(context.root.shims_for_path()),
                          [](const std::string& shim) { return !shim.starts_with('.'); }),
                 program_name);
}

Strings positionals_for(const CommandInfo& command, const Typed& typed, const Context& context) {
  std::size_t passed = 0;
  const auto awaited =
      std::ranges::find_if(command.parameters, [&](const ParameterInfo& parameter) {
        return !parameter.is_option() &&
               (parameter.repeats || passed++ == typed.positionals.size());
      });
  const std::string name = awaited == command.parameters.end() ? "" : awaited->names.front();
  if (name == "PACKAGE" || contains(typed.flags, "--unset")) {
    return package_names();
  }
  if (name.starts_with("SPEC")) {
    if (const Package* named =
            typed.positionals.empty() ? nullptr : find_package(typed.positionals.back())) {
      return versions_for(command.name, *named, context);
    }
    Strings offers = versions_for(command.name, toolkit_package(), context);
    append(offers, package_names());
    return offers;
  }
  if (name == "PROGRAM") {
    return shim_names(context);
  }
  if (name == "ACTION" && typed.positionals.empty()) {
    return split_words(command.name == "config" ? "list get set unset" : "list copy build run");
  }
  if (name == "KEY") {
    return setting_keys();
  }
  return name == "SHELL" ? shells_with(&Dialect::integration) : Strings();
}

Strings offers_for(const Commands& commands, const Strings& words, const Context& context) {
  const auto last = words.end() - 1;
  const auto named = std::find_if(words.begin(), last, [](const std::string& word) {
    return !word.starts_with('-') && word != "help";
  });
  if (named == last) {
    return last->starts_with('-') ? Strings{"--help", "--version", "--quiet", "--verbose"}
                                  : command_names(commands);
  }
  const CommandInfo* command = find_command(commands, *named);
  if (const auto dashes = std::find(named, last, "--"); command == nullptr || dashes != last) {
    return command != nullptr && dashes + 1 == last ? shim_names(context) : Strings();
  }
  if (last->starts_with('-')) {
    return command->option_names();
  }
  const Typed typed = sort_words(*command, {named + 1, last});
  return typed.awaited_option.empty() ? positionals_for(*command, typed, context)
                                      : values_for(command->name, typed.awaited_option, context);
}

}  // namespace

Strings complete(const Commands& commands, Strings words, const Context& context) {
  std::string settled;
  // bash hands `--profile=m` over as three words, and the other shells as one.
  if (words.back() == "=") {
    words.back().clear();
  } else if (const auto equals = words.back().find('=');
             words.back().starts_with("--") && equals != std::string::npos) {
    settled = words.back().substr(0, equals + 1);
    words.push_back(words.back().substr(equals + 1));
    words[words.size() - 2].resize(equals);
  }
  std::erase(words, "=");
  // In a list such as cublas,nvrtc only the last is being typed.
  const std::size_t start = words.back().rfind(',') + 1;
  settled += words.back().substr(0, start);
  Strings fitting;
  for (const std::string& offer : offers_for(commands, words, context)) {
    if (offer.starts_with(words.back().substr(start))) {
      add_unique(fitting, settled + offer);
    }
  }
  return fitting;
}

}  // namespace cudaenv::cli
