#pragma once

#include <vector>

#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

/// What the options, or else the project, ask for.
struct Order {
  std::vector<Choice> choices;  ///< The toolkit's first.
  ComponentChoice components;
};

/// Throws if `--locked` is given and the lock does not decide all of it.
Order read_order(const InstallOptions& options, const Context& context);

/// A library is one piece, so of a choice only `static` concerns it.
ComponentChoice library_share_of(ComponentChoice choice);

/// One plan for each package that the options, or else the project, ask for; the toolkit's first.
/// Where an install already serves and no source need be asked, its plan is its receipt.
std::vector<Plan> plan_installs(const InstallOptions& options, Catalog& catalog,
                                const Context& context);

}  // namespace cudaenv::commands
