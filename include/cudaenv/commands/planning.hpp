#pragma once

#include <vector>

#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

/// One plan for each package that the options, or else the project, ask for; the toolkit's first.
/// Where an install already serves and no source need be asked, its plan is its receipt.
std::vector<Plan> plan_installs(const InstallOptions& options, Catalog& catalog,
                                const Context& context);

}  // namespace cudaenv::commands
