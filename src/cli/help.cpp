#include "cudaenv/cli/help.hpp"

#include <fmt/core.h>

#include <embedded/manual_end.hpp>

#include "cudaenv/model/package.hpp"

namespace cudaenv::cli {
namespace {

constexpr const char* k_purpose =
    "cudaenv installs CUDA toolkits and libraries such as cuDNN side by side, and switches between "
    "them per shell and per project.";
constexpr const char* k_specs =
    "SPECS is one or more versions. A version alone means the CUDA toolkit, as in `12.4`. For a "
    "library, put its name first, as in `cudnn 9`. You can give both, as in `12.4 cudnn 9`.";

using Entries = std::vector<std::pair<std::string, std::string>>;

/// `text` after `lead`, its further lines indented by `indent`.
std::string wrapped(std::string lead, std::string_view text, std::size_t indent,
                    std::size_t width) {
  std::string lines;
  for (const std::string& word : split_words(text)) {
    if (lead.size() > indent && lead.size() + word.size() >= width) {
      lines += lead.substr(0, lead.find_last_not_of(' ') + 1) + "\n";
      lead.assign(indent, ' ');
    }
    lead += word + " ";
  }
  return lines + lead.substr(0, lead.find_last_not_of(' ') + 1) + "\n";
}

/// Two columns; where the second would be a sliver, each text goes below its name.
std::string columns(const Entries& entries, std::size_t width, std::size_t least_indent = 0) {
  constexpr std::size_t k_narrowest_text = 24;
  std::size_t indent = least_indent;
  for (const auto& [name, text] : entries) {
    indent = std::max(indent, name.size() + 4);
  }
  std::string lines;
  for (const auto& [name, text] : entries) {
    lines += indent + k_narrowest_text <= width
                 ? wrapped(fmt::format("  {:<{}}", name, indent - 2), text, indent, width)
                 : "  " + name + "\n" + wrapped("      ", text, 6, width);
  }
  return lines;
}

Entries entries_of(const std::vector<ParameterInfo>& parameters) {
  return collect(parameters, [](const ParameterInfo& each) {
    return std::pair(std::string(trim(join(each.names, ", ") + " " + each.placeholder)), each.help);
  });
}

std::string usage_of(const CommandInfo& command) {
  std::string usage = "cudaenv " + command.name + " [OPTIONS]";
  for (const ParameterInfo& parameter : command.parameters) {
    if (!parameter.is_option()) {
      const std::string name = parameter.names.front() + (parameter.repeats ? "..." : "");
      usage += parameter.required ? " " + name : " [" + name + "]";
    }
  }
  return usage;
}

std::string summary_of(const CommandInfo& command) {
  return command.summary + "." + (command.details.empty() ? "" : " " + command.details) +
         (command.aliases.empty()
              ? ""
              : " This command is also called `" + join(command.aliases, "`, `") + "`.");
}

Strings groups_of(const Commands& commands) {
  Strings groups = distinct(commands, &CommandInfo::group);
  std::erase(groups, "");
  return groups;
}

/// What `heading` gives for each group, followed by what `entry` gives for its commands.
template <typename Heading, typename Entry>
std::string by_group(const Commands& commands, Heading heading, Entry entry) {
  std::string text;
  for (const std::string& group : groups_of(commands)) {
    text += heading(group);
    for (const CommandInfo& command : commands) {
      text += command.group == group ? entry(command) : "";
    }
  }
  return text;
}

std::string markdown_table(const std::vector<ParameterInfo>& parameters) {
  std::string rows;
  for (const auto& [name, help] : entries_of(parameters)) {
    // One row speaks for the options of all libraries.
    const Package* package =
        name.starts_with("--") ? find_package(split_words(name).front().substr(2)) : nullptr;
    if (package == nullptr || package == &toolkit_package()) {
      rows += fmt::format("| `{}` | {} |\n", replace_all(name, "|", "\\|"), help);
    } else if (package == library_packages().data()) {
      rows += fmt::format("| `{}` | {}. Every other package has an option like this one |\n", name,
                          help);
    }
  }
  return rows.empty() ? "" : "\n| Argument | Meaning |\n| --- | --- |\n" + rows;
}

/// Text between backquotes becomes bold.
std::string roff(const std::string& text) {
  std::string escaped;
  bool bold = false;
  for (const std::string& piece : split(replace_all(text, "-", "\\-"), '`')) {
    escaped += bold ? "\\fB" + piece + "\\fR" : piece;
    bold = !bold;
  }
  return escaped;
}

std::string roff_list(const std::vector<ParameterInfo>& parameters) {
  std::string list;
  for (const auto& [name, help] : entries_of(parameters)) {
    list += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(name), roff(help));
  }
  return list;
}

}  // namespace

std::string overview(const Commands& commands, std::size_t width) {
  constexpr std::size_t k_indent = 15;
  std::vector<ParameterInfo> options = common_options();
  options.push_back({{"-V", "--version"}, "", "Print cudaenv's own version"});
  return wrapped("", k_purpose, 0, width) + "\nUsage: cudaenv COMMAND [OPTIONS]\n" +
         by_group(
             commands, [](const std::string& group) { return "\n" + group + ":\n"; },
             [&](const CommandInfo& command) {
               return columns({{command.name, command.summary}}, width, k_indent);
             }) +
         "\nOptions:\n" + columns(entries_of(options), width) + "\n" +
         wrapped("",
                 "To build a project, run `cudaenv run -- make` in its folder. To switch versions "
                 "in your shell, run `cudaenv setup` and then `cudaenv install 12.4`. For a "
                 "command's options and an example, run `cudaenv COMMAND --help`.",
                 0, width);
}

std::string help_for(const CommandInfo& command, std::size_t width) {
  std::vector<ParameterInfo> parameters = command.parameters;
  append(parameters, common_options());
  const std::string usage = usage_of(command);
  return wrapped("", summary_of(command), 0, width) + "\n" + wrapped("Usage: ", usage, 7, width) +
         "\n" + columns(entries_of(parameters), width) +
         (contains_text(usage, "SPECS") ? "\n" + wrapped("", k_specs, 0, width) : "") +
         "\nExample:\n  " + command.example + "\n";
}

std::string markdown_reference(const Commands& commands) {
  return fmt::format(
      "# Commands\n\n<!-- Written by scripts/docs from the program's own help. -->\n\n{}\n\nEvery "
      "command takes these options:\n{}{}",
      k_specs, markdown_table(common_options()),
      by_group(
          commands, [](const std::string& group) { return "\n## " + group + "\n"; },
          [](const CommandInfo& command) {
            const bool is_plain = command.example == "cudaenv " + command.name;
            return fmt::format("\n### {}\n\n`{}`\n\n{}{}\n{}", command.name, usage_of(command),
                               summary_of(command),
                               is_plain ? "" : "\n\nExample: `" + command.example + "`",
                               markdown_table(command.parameters));
          }));
}

std::string man_page(const Commands& commands, const std::string& version) {
  return fmt::format(
      ".TH CUDAENV 1 \"\" \"cudaenv {}\"\n.nh\n.ad l\n.SH NAME\ncudaenv \\- manage CUDA toolkits "
      "and cuDNN\n.SH SYNOPSIS\n\\fBcudaenv\\fR COMMAND [OPTIONS]\n.SH DESCRIPTION\n{}\n.PP\n{}\n"
      ".SH OPTIONS\n{}{}{}",
      version, k_purpose, roff(k_specs), roff_list(common_options()),
      by_group(
          commands,
          [](const std::string& group) { return ".SH \"COMMANDS: " + uppercase(group) + "\"\n"; },
          [](const CommandInfo& command) {
            return fmt::format(".SS \"{}\"\n{}\n{}.PP\nExample: \\fB{}\\fR\n",
                               roff(usage_of(command)), roff(summary_of(command)),
                               roff_list(command.parameters), roff(command.example));
          }),
      embedded::k_manual_end);
}

}  // namespace cudaenv::cli
