#pragma once

#include "cudaenv/commands/context.hpp"
#include "cudaenv/manage/report/list.hpp"

namespace cudaenv::commands {

/// Its name, source, size, contents and projects.
Strings install_row(const InstalledPackage& held, const char* projects_lead,
                    const Context& context);

}  // namespace cudaenv::commands
