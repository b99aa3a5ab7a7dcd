#include "cudaenv/manage/install/uninstall.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void uninstall(const UninstallOptions& options, Context& context) {
  const auto removed =
      remove_installs(parse_specs(options.specs), options.force, options.dry_run, context);
  for (const Install& install : options.dry_run ? removed : std::vector<Install>()) {
    context.console.print(
        install.name.origin().is_adopted
            ? fmt::format("Would unlink {}; its own files would stay.", install.title())
            : fmt::format("Would remove {} ({}) from {}", install.title(),
                          format_size(receipt_or_blank(install, context).size),
                          context.display(install.prefix)));
  }
}

}  // namespace cudaenv::commands
