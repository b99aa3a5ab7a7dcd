#include "cudaenv/manage/share/mirror.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void mirror(const MirrorOptions& options, Context& context) {
  if (Version::parse(options.directory) && !is_folder(options.directory)) {
    throw Error(k_usage, "the folder comes first, and {} looks like a version",
                excerpt(options.directory))
        .with_hint("put the folder first, as in `cudaenv mirror /srv/cuda {}`", options.directory);
  }
  Order order = options.install.read();
  order.dry_run = true;
  fill_mirror(absolute_path(options.directory).lexically_normal(), order, options.platforms,
              context);
}

}  // namespace cudaenv::commands
