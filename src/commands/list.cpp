
#include "cudaenv/catalog/components.hpp"
#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {
namespace {

std::string first_few(Strings names, std::size_t most) {
  const std::size_t more = names.size() - std::min(names.size(), most);
  names.resize(names.size() - more);
  return join(names, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

std::string contents_of(const Install& install, const Plan& receipt) {
  if (!install.shortcoming().empty()) {
    return install.shortcoming();
  }
  if (!receipt.adopted_from.empty()) {
    return receipt.adopted_from;
  }
  if (!install.package->traits().has_components || !receipt.choice.profile) {
    return {};
  }
  const Strings added = collect(added_components(receipt), stem_of);
  return to_string(*receipt.choice.profile) + (added.empty() ? "" : " + " + first_few(added, 4)) +
         (contains(receipt.choice.without, "static") ? ", without static libraries" : "");
}

Json installed_json(const InstalledPackage& held) {
  const auto& [install, receipt, is_selected, projects] = held;
  const bool has_profile = install.package->traits().has_components && receipt.choice.profile &&
                           receipt.adopted_from.empty();
  return Json::object({{"package", install.package->name},
                       {"version", install.name.version},
                       {"prefix", install.prefix},
                       {"source", receipt.source},
                       {"name", install.name.str()},
                       {"cuda", install.name.cuda},
                       {"profile", has_profile ? Json(to_string(*receipt.choice.profile)) : Json()},
                       {"components", receipt.components},
                       {"added", added_components(receipt)},
                       {"projects", projects},
                       {"runtime_only", install.is_runtime_only()},
                       {"size", receipt.size},
                       {"site", install.shared},
                       {"selected", is_selected}});
}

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
  context.show({{"available", entries}}, tabulate(rows));
  if (rows.empty()) {
    context.console.note("The source has no releases. With a mirror, check its address.");
  }
}

}  // namespace

Strings install_row(const InstalledPackage& held, const char* projects_lead,
                    const Context& context) {
  const auto& [install, receipt, is_selected, projects] = held;
  const Strings folders = collect(projects, [&](auto& each) { return context.display(each); });
  Strings remarks{contents_of(install, receipt), install.shared ? "site" : "",
                  folders.empty() ? "" : projects_lead + first_few(folders, 3)};
  std::erase(remarks, "");
  return {(is_selected ? "* " : "  ") + install.package->name, install.name.str(), receipt.source,
          fmt::format("{:>8}", format_size(receipt.size)), join(remarks, "; ")};
}

void list(const ListOptions& options, Context& context) {
  if (options.remote) {
    list_remote(options, context);
    return;
  }
  const auto held = list_installs(options.packages(), context);
  const Strings linkable = linkable_toolkits(context);
  const auto row = [&](const InstalledPackage& each) {
    return options.bare ? Strings{each.install.spec()} : install_row(each, "used by ", context);
  };
  std::uint64_t total = 0;
  for (const InstalledPackage& each : held) {
    total += each.install.shared || each.install.name.origin().is_adopted ? 0 : each.receipt.size;
  }
  context.show(
      {{"installed", collect(held, installed_json)}, {"size", total}, {"linkable", linkable}},
      tabulate(collect(held, row)));
  if (total > 0 && !options.bare && !context.json) {
    context.console.note(fmt::format("{} in total, in {}", format_size(total),
                                     context.display(context.root.path())));
  }
  if (held.empty() && !context.json) {
    context.console.note(
        "Nothing is installed. Run `cudaenv list --remote` to see what you can install.");
  }
  if (!linkable.empty() && !options.bare && !context.json) {
    context.console.note(
        fmt::format("This machine also has CUDA in {}. Run `cudaenv link` to add it to cudaenv.",
                    enumerate(linkable)));
  }
}

}  // namespace cudaenv::commands
