#pragma once

#include "cudaenv/base/reporter.hpp"
#include "cudaenv/select/selection.hpp"
#include "cudaenv/shell/own_files.hpp"
#include "cudaenv/shell/shell.hpp"

namespace cudaenv {

/// All that a use case knows of what is around it. It tells the reporter, and never prints.
struct World : Situation {
  Reporter& reporter;
  OwnFiles own;
  std::optional<Shell> shell{};  ///< The one that will evaluate what is printed, if any will.

  void warn_of(const std::vector<Error>& warnings) const;
  /// `select`, with a word for each file that it has passed over.
  Selection select_and_warn(const Specs& overrides = {}) const;
};

/// For the start of any command. It mends what an earlier cudaenv has left in the user's own root,
/// where it can: an old shim, and a password that others can read.
void bring_root_up_to_date(const World& world);

/// `open_input`, which asks for `what` if the user has to paste it.
File open_or_prompt(const std::string& name, const char* what, const World& world);

}  // namespace cudaenv
