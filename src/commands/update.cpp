#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void update(const UpdateOptions& options, Context& context) {
  Catalog catalog(context, options.source, context.console);
  for (const Package& package : all_packages()) {
    const Listing news = catalog.update(package);
    context.console.note(news.releases.empty()
                             ? fmt::format("{}: nothing new from {}", package.title, news.source)
                             : fmt::format("{}: {} new from {}, up to {}", package.title,
                                           news.releases.size(), news.source,
                                           news.releases.front().version.str()));
  }
}

}  // namespace cudaenv::commands
