#include "cudaenv/manage/share/modulefiles.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void modulefiles(const ModulefilesOptions& options, Context& context) {
  const auto format = parse_named<ModuleFormat>("format", options.format, {"lua", "tcl"});
  write_modulefiles((absolute_path(options.directory) / "").lexically_normal().parent_path(),
                    format, context);
}

}  // namespace cudaenv::commands
