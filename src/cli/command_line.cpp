#include "cudaenv/cli/command_line.hpp"

#include <CLI/CLI.hpp>

namespace cudaenv::cli {
namespace {

/// Lists each command by its name alone, and leaves the aliases to its own help.
class Formatter final : public CLI::Formatter {
 public:
  std::string make_subcommand(const CLI::App* command) const override {
    return fmt::format("  {:<13}{}\n", command->get_name(), command->get_description());
  }
};

Error usage_error(const CLI::App& app, const CLI::ParseError& error, const Strings& words) {
  const auto given = app.get_subcommands();
  if (!given.empty()) {
    return Error("{}", error.what())
        .with_hint("see `cudaenv {} --help`", given.front()->get_name())
        .as(Failure::usage);
  }
  const auto word =
      std::ranges::find_if(words, [](const std::string& each) { return !each.starts_with('-'); });
  const Error fault = word == words.end() ? Error("{}", error.what())
                                          : Error("there is no command {}", excerpt(*word));
  return fault.with_hint("`cudaenv --help` lists the commands").as(Failure::usage);
}

}  // namespace

void Arguments::alias(const std::string& name) const {
  m_command->alias(name);
  m_command->footer(fmt::format("{}\nAlias: {}", m_command->get_footer(), name));
}

void Arguments::flag(const std::string& names, bool& field, const std::string& help) const {
  m_command->add_flag(names, field, help);
}

void Arguments::option(const std::string& names, const std::string& placeholder, std::string& field,
                       const std::string& help) const {
  m_command->add_option(names, field, help)->option_text(placeholder);
}

void Arguments::option(const std::string& names, const std::string& placeholder, Strings& field,
                       const std::string& help, bool greedy) const {
  m_command->add_option(names, field, help)->option_text(placeholder)->allow_extra_args(greedy);
}

void Arguments::positional(const std::string& name, std::string& field, const std::string& help,
                           bool required) const {
  m_command->add_option(name, field, help)->required(required)->option_text(" ");
}

void Arguments::positional(const std::string& name, Strings& field, const std::string& help,
                           bool required) const {
  m_command->add_option(name, field, help)->required(required)->option_text(" ");
}

void Arguments::command_words(Strings& field) const {
  // Taken whole: as positionals, CLI11 would split an argument such as [a,b].
  m_command->prefix_command()->fallthrough(false);
  m_command->parse_complete_callback([command = m_command, rest = m_after_dashes, &field] {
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

void Arguments::words_after_dashes(Strings& field) const {
  m_command->parse_complete_callback([rest = m_after_dashes, &field] {
    field.assign(rest->begin() + (rest->empty() ? 0 : 1), rest->end());
    rest->clear();
  });
}

CommandLine::CommandLine()
    : m_app(std::make_unique<CLI::App>("Keeps CUDA toolkits and cuDNN side by side, and switches "
                                       "them per shell and per project.",
                                       "cudaenv")) {
  m_app->formatter(std::make_shared<Formatter>());
  m_app->set_version_flag("--version", "cudaenv " CUDAENV_VERSION_STRING);
  m_app->add_flag("-q,--quiet", m_quiet, "Print only data, warnings and errors");
  m_app->add_flag("-v,--verbose", m_verbose, "Also print requests and commands");
  m_app->require_subcommand(0, 1)->fallthrough();
  m_app->footer(
      "SPECS is a version, or a package and a version, repeated: 12.4, cudnn 9, 12.4 cudnn 9.\n"
      "`cudaenv COMMAND --help` explains a command.");
}

CommandLine::~CommandLine() = default;

Arguments CommandLine::add_command(const Description& description, Action action) {
  CLI::App* command = m_app->add_subcommand(description.name, description.summary);
  command->group(m_group)->footer("Example: " + description.example);
  command->callback([this, action = std::move(action)] { m_chosen = action; });
  return {*command, m_after_dashes};
}

CommandLine::Action CommandLine::parse(const Strings& words, commands::Console& console) {
  const auto dashes = std::ranges::find(words, "--");
  m_after_dashes.assign(dashes, words.end());
  try {
    m_app->parse(Strings(std::make_reverse_iterator(dashes), words.rend()));
    if (!m_after_dashes.empty()) {
      throw CLI::ExtrasError(m_after_dashes);
    }
  } catch (const CLI::CallForVersion& version) {
    console.print(version.what());
    return {};
  } catch (const CLI::Success&) {
    console.print(m_app->help());
    return {};
  } catch (const CLI::ParseError& error) {
    throw usage_error(*m_app, error, words);
  }
  if (m_verbose || m_quiet) {
    console.set_verbosity(m_verbose ? commands::Verbosity::verbose : commands::Verbosity::quiet);
  }
  if (!m_chosen) {
    console.print(m_app->help());
  }
  return m_chosen;
}

}  // namespace cudaenv::cli
