#include "cudaenv/cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include "cudaenv/cli/help.hpp"

namespace cudaenv::cli {
namespace {

/// What other version managers call a command.
std::string usual_name_of(const std::string& word) {
  static const std::map<std::string, std::string> k_names{{"ls", "list"},
                                                          {"ls-remote", "list --remote"},
                                                          {"search", "list --remote"},
                                                          {"add", "install"},
                                                          {"outdated", "upgrade --dry-run"},
                                                          {"gc", "prune"},
                                                          {"settings", "config"},
                                                          {"rm", "uninstall"},
                                                          {"remove", "uninstall"},
                                                          {"switch", "use"},
                                                          {"activate", "use"},
                                                          {"deactivate", "use --unset"},
                                                          {"pin", "local"},
                                                          {"default", "global"},
                                                          {"status", "current"},
                                                          {"whence", "which"}};
  return k_names.contains(word) ? k_names.at(word) : "";
}

Strings::const_iterator command_word(const Strings& words) {
  return std::ranges::find_if(words,
                              [](const std::string& word) { return !word.starts_with('-'); });
}

Error unknown_command(const std::string& word, const Commands& commands) {
  const Error error(k_usage, "there is no command {}", excerpt(word));
  const std::string meant = Version::parse(word) ? "use " + word : usual_name_of(word);
  return meant.empty() ? error.suggesting(word, command_names(commands))
                       : error.with_hint("did you mean `{}`?", meant);
}

Error usage_error(const Commands& commands, const CLI::ParseError& error, const Strings& words) {
  const auto word = command_word(words);
  const CommandInfo* command = word == words.end() ? nullptr : find_command(commands, *word);
  Error fault(k_usage, "{}", error.what());
  if (command == nullptr) {
    return (word == words.end() ? fault : unknown_command(*word, commands))
        .with_hint("`cudaenv --help` lists the commands");
  }
  for (const std::string& each : std::span(word, std::find(word, words.end(), "--"))) {
    const std::string name = each.substr(0, each.find('='));
    if (name.starts_with("--") && !contains(command->option_names(), name) &&
        command->option(name) == nullptr) {
      fault = Error(k_usage, "`cudaenv {}` has no option {}", command->name, excerpt(name))
                  .suggesting(name, command->option_names());
      break;
    }
  }
  return fault.with_hint("see `cudaenv {} --help`", command->name);
}

}  // namespace

std::string own_version() { return CUDAENV_VERSION_STRING; }

void CommandLine::bind_verbosity(CLI::App& command) {
  command.add_flag("-q,--quiet", m_quiet);
  command.add_flag("-v,--verbose", m_verbose);
}

void CommandLine::alias(const std::string& name) {
  m_command->alias(name);
  m_commands.back().aliases.push_back(name);
}

void CommandLine::flag(const std::string& names, bool& field, const std::string& help) {
  m_command->add_flag(names, field);
  m_commands.back().parameters.push_back({split(names, ','), "", help});
}

void CommandLine::option(const std::string& names, const std::string& placeholder,
                         std::string& field, const std::string& help) {
  m_command->add_option(names, field);
  m_commands.back().parameters.push_back({split(names, ','), placeholder, help});
}

void CommandLine::option(const std::string& names, const std::string& placeholder, Strings& field,
                         const std::string& help, bool greedy) {
  m_command->add_option(names, field)->allow_extra_args(greedy);
  m_commands.back().parameters.push_back({split(names, ','), placeholder, help});
}

void CommandLine::positional(const std::string& name, std::string& field, const std::string& help,
                             bool required) {
  m_command->add_option(name, field)->required(required);
  m_commands.back().parameters.push_back({{name}, "", help, required});
}

void CommandLine::positional(const std::string& name, Strings& field, const std::string& help,
                             bool required) {
  m_command->add_option(name, field)->required(required);
  m_commands.back().parameters.push_back({{name}, "", help, required, true});
}

void CommandLine::command_words(Strings& field) {
  m_commands.back().parameters.push_back(
      {{"COMMAND"}, "", "The program to run and its arguments, after `--`", true, true});
  // Taken whole: as positionals, CLI11 would split an argument such as [a,b].
  m_command->prefix_command()->fallthrough(false);
  bind_verbosity(*m_command);
  m_command->parse_complete_callback([command = m_command, rest = &m_after_dashes, &field] {
    field = command->remaining();
    const bool dashes_are_ours = field.empty() && !rest->empty();
    field.insert(field.end(), rest->begin() + (dashes_are_ours ? 1 : 0), rest->end());
    rest->clear();
    if (command->count("--help") == 0 && (field.empty() || field.front().starts_with('-'))) {
      throw CLI::ValidationError(field.empty() ? "there is no command to run; put it after `--`"
                                               : "there is no option " + field.front());
    }
  });
}

void CommandLine::words_after_dashes(Strings& field) {
  m_command->parse_complete_callback([rest = &m_after_dashes, &field] {
    field.assign(rest->begin() + (rest->empty() ? 0 : 1), rest->end());
    rest->clear();
  });
}

CommandLine::CommandLine() : m_app(std::make_unique<CLI::App>("", "cudaenv")) {
  m_app->set_version_flag("-V,--version", "cudaenv " + own_version());
  bind_verbosity(*m_app);
  m_app->require_subcommand(0, 1)->fallthrough();
}

CommandLine::~CommandLine() = default;

void CommandLine::add(const Description& description, Action action) {
  m_command = m_app->add_subcommand(description.name);
  m_command->callback([this, action = std::move(action)] { m_chosen = action; });
  m_commands.push_back({description, m_group});
}

const CommandInfo* CommandLine::command_for(const Strings& words) const {
  const auto word = command_word(words);
  return word == words.end() ? nullptr : find_command(m_commands, *word);
}

CommandLine::Action CommandLine::parse(const Strings& words, commands::Console& console) {
  const auto dashes = std::ranges::find(words, "--");
  m_after_dashes.assign(dashes, words.end());
  console.answer_in_json(std::find(words.begin(), dashes, "--json") != dashes);
  try {
    m_app->parse(Strings(std::make_reverse_iterator(dashes), words.rend()));
    if (!m_after_dashes.empty()) {
      throw CLI::ExtrasError(m_after_dashes);
    }
  } catch (const CLI::CallForVersion& version) {
    console.print(version.what());
    return {};
  } catch (const CLI::Success&) {
    const CommandInfo* command = command_for(words);
    if (const auto word = command_word(words); command == nullptr && word != words.end()) {
      throw usage_error(m_commands, CLI::CallForHelp(), words);
    }
    console.print(command != nullptr ? help_for(*command, console.width())
                                     : overview(m_commands, console.width()));
    return {};
  } catch (const CLI::ParseError& error) {
    throw usage_error(m_commands, error, words);
  }
  console.answer_in_json(m_json);  // In `cudaenv run make --json` the word is make's.
  if (m_verbose || m_quiet) {
    console.set_verbosity(m_verbose ? commands::Verbosity::verbose : commands::Verbosity::quiet);
  }
  if (!m_chosen) {
    console.print(overview(m_commands, console.width()));
  }
  return m_chosen;
}

}  // namespace cudaenv::cli
