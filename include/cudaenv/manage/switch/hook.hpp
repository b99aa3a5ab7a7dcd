#pragma once

#include "cudaenv/compat/finding.hpp"
#include "cudaenv/manage/world.hpp"

namespace cudaenv {

struct ShellUpdate {
  /// Put cudaenv's entries first again even if the selection is the same.
  bool reapply = false;
  /// Show the selection's warnings unless this stands for them. Without it, they have been shown.
  std::optional<std::string> said{};
  /// The verdict that a switch has just given on this very selection.
  std::optional<Findings> verdict{};
};
/// Takes the shell from `world.variables` to `variables` with the selection applied. It never
/// throws for a faulty selection: the shims then say what is wrong.
std::string update_shell(const Variables& variables, const ShellUpdate& update, const World& world);

}  // namespace cudaenv
