#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/listing.hpp"
#include "cudaenv/manage/removing.hpp"

namespace cudaenv::commands {

void uninstall(const UninstallOptions& options, Context& context) {
  const auto doomed =
      remove_installs(parse_specs(options.specs), options.force, options.dry_run, context);
  for (const Install& install : options.dry_run ? doomed : std::vector<Install>()) {
    context.console.print(
        install.name.origin().is_adopted
            ? fmt::format("Would unlink {}; its own files would stay.", install.title())
            : fmt::format("Would remove {} ({}) from {}", install.title(),
                          format_size(*sized_receipt(install, context).size),
                          context.display(install.prefix)));
  }
}

}  // namespace cudaenv::commands
