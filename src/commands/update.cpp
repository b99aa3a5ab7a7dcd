#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void update(const UpdateOptions& options, Context& context) {
  Catalog catalog(context, options.source, context.console);
  for (const Package& package : all_packages()) {
    if (!catalog.carries(package)) {
      continue;
    }
    Listing news;
    try {
      news = catalog.update(package);
    } catch (const Error& error) {
      // A library may come only from a source that this user has never needed.
      if (package.is_toolkit() || error.failure() != Failure::unreachable) {
        throw;
      }
      context.console.warn(error.in(package.title));
      continue;
    }
    context.console.note(news.releases.empty()
                             ? fmt::format("{}: nothing new from {}", package.title, news.source)
                             : fmt::format("{}: {} new from {}, up to {}", package.title,
                                           news.releases.size(), news.source,
                                           news.releases.front().version.str()));
  }
}

}  // namespace cudaenv::commands
