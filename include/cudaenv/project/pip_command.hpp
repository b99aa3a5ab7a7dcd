#pragma once

#include "cudaenv/machine/requirement.hpp"
#include "cudaenv/model/python_packages.hpp"
#include "cudaenv/project/simple_commands.hpp"
#include "cudaenv/store/python.hpp"

namespace cudaenv {

/// A call of pip, of `uv pip` or of a setup.py, with all that its lists of requirements add.
struct PipCommand {
  enum class Tool : std::uint8_t { pip, uv, uv_tool, setup_py };

  Tool tool;
  Strings start;                   ///< The words that come before `install`.
  std::optional<Python> python{};  ///< What it installs into.
  std::vector<std::pair<std::string, std::string>> options{};
  std::vector<PipRequirement> packages{};  ///< Those that it names, and that its folders depend on.
  std::vector<Path> folders{};             ///< Those that it builds.
  bool chooses_torch = false;  ///< It, or a file of the user's, names an index or a build.
  std::optional<TorchExtension>
      extension{};  ///< All that it compiles against torch, taken together.

  bool is_uv() const { return tool == Tool::uv || tool == Tool::uv_tool; }
  bool has(const Strings& names) const;
  /// The words that say where packages come from.
  Strings index_options() const;
};

/// Nothing for any other command.
std::optional<PipCommand> read_pip_command(const SimpleCommand& command,
                                           const Situation& situation);

}  // namespace cudaenv
