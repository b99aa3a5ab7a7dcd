#pragma once

#include "cudaenv/base/text.hpp"

namespace cudaenv::cli {

struct Description {
  std::string name;
  std::string summary;
  std::string example;
  std::string details{};  ///< Whole sentences, which follow the summary in the command's own help.
};

struct ParameterInfo {
  Strings names;            ///< "-f" and "--force", or one in capitals for a positional.
  std::string placeholder;  ///< Empty for a flag.
  std::string help;
  bool required = false;
  bool repeats = false;

  bool is_option() const { return names.front().starts_with('-'); }
};

/// What help, the manual and completions are all made from.
struct CommandInfo : Description {
  std::string group;  ///< Empty for a command that only cudaenv itself calls.
  Strings aliases{};
  std::vector<ParameterInfo> parameters{};

  const ParameterInfo* option(const std::string& word) const;
  Strings option_names() const;
};

using Commands = std::vector<CommandInfo>;

const CommandInfo* find_command(const Commands& commands, const std::string& word);
/// With their aliases, and without the hidden ones.
Strings command_names(const Commands& commands);
/// The options that every command takes.
const std::vector<ParameterInfo>& common_options();

}  // namespace cudaenv::cli
