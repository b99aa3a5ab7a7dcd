#pragma once

#include "cudaenv/model/plan.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// What the root and its site roots lack of `plan`.
std::vector<Archive> archives_to_fetch(const Plan& plan, bool reinstall, const Root& root);

/// The receipts of the matching installs that a source could give again, the best first.
std::vector<Plan> fetched_installs(const Request& request, const Root& root);

/// The components that a toolkit's source was found to lack, so that it is not asked again.
Strings known_to_lack(const InstallName& toolkit, const Root& root);
Path lacking_file(const InstallName& toolkit, const Root& root);

}  // namespace cudaenv
