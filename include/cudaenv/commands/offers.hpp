#pragma once

#include "cudaenv/commands/context.hpp"

namespace cudaenv::commands {

// What completions offer. No server is asked, since somebody has just pressed Tab.

Strings installed_versions(const Package& package, const Root& root);
/// Those in the built-in catalog, and in the last list that each source gave.
Strings available_versions(const Package& package, const Context& context);
Strings component_names();
Strings framework_names();

}  // namespace cudaenv::commands
