#include "cudaenv/manage/report/components.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void components(const ComponentsOptions& options, Context& context) {
  const auto [release, listed] = list_components(options.specs, options.source, context);
  std::vector<Json> entries;
  std::vector<Strings> rows;
  for (const auto& [name, size, profile, is_installed] : listed) {
    rows.push_back({name, fmt::format("{:>8}", size ? format_size(*size) : "-"), to_string(profile),
                    is_installed ? "installed" : ""});
    entries.push_back(Json::object({{"name", name},
                                    {"size", size},
                                    {"profile", to_string(profile)},
                                    {"installed", is_installed}}));
  }
  if (!context.json && !rows.empty()) {
    context.console.note(
        fmt::format("The components of {} from {}, each with its download size and the smallest "
                    "profile that includes it:",
                    release.title(), release.source));
  }
  context.show({{"name", release.name.str()}, {"source", release.source}, {"components", entries}},
               tabulate(rows));
  if (release.name.origin().is_adopted) {
    context.console.note(fmt::format("{} is linked, so it has the components that are in {}.",
                                     release.title(), context.display(release.adopted_from)));
  } else if (rows.empty()) {
    context.console.note(release.title() +
                         " comes as a single download, which has the libraries but no nvcc.");
  } else if (!context.json && contains(listed, false, &ListedComponent::is_installed)) {
    context.console.note(
        fmt::format("{}To add a component, run `cudaenv install {} --with NAME`.",
                    release.has_bundle()
                        ? "This release comes as a single download, which may lack some of these. "
                        : "",
                    release.name.str()));
  }
}

}  // namespace cudaenv::commands
