#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/report/list.hpp"

namespace cudaenv::commands {

void list_remote(const ListOptions& options, Context& context) {
  std::vector<Json> entries;
  std::vector<Strings> rows;
  for (const auto& [package, release, source, judged, installed] :
       list_offers(options.packages(), options.source, context)) {
    const auto verdict = judged ? std::optional(to_string(*judged)) : std::nullopt;
    rows.push_back(options.bare
                       ? Strings{package->spec(release.version.str())}
                       : Strings{package->name, release.version.str(), source, verdict.value_or(""),
                                 release.runtime_only ? "runtime only"
                                 : release.built_for.empty()
                                     ? ""
                                     : "for CUDA " + join(to_strings(release.built_for), ", "),
                                 installed ? "installed" : ""});
    entries.push_back(Json::object({{"package", package->name},
                                    {"version", release.version},
                                    {"source", source},
                                    {"verdict", verdict},
                                    {"cuda", to_strings(release.built_for)},
                                    {"runtime_only", release.runtime_only},
                                    {"installed", installed}}));
  }
  context.show(options.json, {{"available", entries}}, tabulate(rows));
  if (rows.empty()) {
    context.console.note("The source has no releases. With a mirror, check its address.");
  }
}

}  // namespace cudaenv::commands
