#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/commands/judging.hpp"
#include "cudaenv/install/discovery.hpp"
#include "cudaenv/install/file_list.hpp"
#include "cudaenv/install/receipt.hpp"

namespace cudaenv::commands {
namespace {

std::vector<const Package*> packages_to_list(const ListOptions& options) {
  if (!options.package.empty()) {
    return {&require_package(options.package)};
  }
  std::vector<const Package*> packages;
  for (const Package& package : all_packages()) {
    packages.push_back(&package);
  }
  return packages;
}

std::vector<Path> selected_prefixes(const Context& context) {
  std::vector<Path> prefixes;
  try {
    const Selection selection = context.select_aloud();
    for (const Choice* choice : selection.choices()) {
      if (choice->install) {
        prefixes.push_back(choice->install->prefix);
      }
    }
  } catch (const Error& error) {
    context.console.warn(error);
  }
  return prefixes;
}

Plan receipt_or_blank(const Install& install, const Context& context) {
  try {
    return read_receipt(install);
  } catch (const Error& error) {
    context.console.warn(error);
    return {install.package, install.name, "unknown"};
  }
}

std::string contents_of(const Install& install, const Plan& receipt) {
  if (install.is_runtime_only()) {
    return install.shortcoming();
  }
  if (!receipt.adopted_from.empty()) {
    return receipt.adopted_from;
  }
  const bool has_profile = install.package->is_toolkit() && receipt.choice.profile;
  return has_profile ? to_string(*receipt.choice.profile) : "";
}

Strings linkable_toolkits(const Context& context) {
  const std::vector<Plan> receipts = read_receipts(context.root, toolkit_package());
  Strings paths;
  for (const ForeignToolkit& toolkit : discover_toolkits(context)) {
    if (std::ranges::find(receipts, toolkit.home.path, &Plan::adopted_from) == receipts.end()) {
      paths.push_back(toolkit.home.path);
    }
  }
  return paths;
}

void list_installed(const ListOptions& options, const Context& context) {
  const std::vector<Path> selected = selected_prefixes(context);
  std::vector<Json> entries;
  std::vector<Strings> rows;
  for (const Package* package : packages_to_list(options)) {
    for (const Install& install : context.root.installs(*package)) {
      const Plan receipt = receipt_or_blank(install, context);
      const bool is_selected = contains(selected, install.prefix);
      const std::uint64_t size = receipt.size ? *receipt.size : listed_size(install.prefix);
      rows.push_back(options.bare
                         ? Strings{install.spec()}
                         : Strings{(is_selected ? "* " : "  ") + package->name, install.name.str(),
                                   receipt.source, fmt::format("{:>8}", format_size(size)),
                                   contents_of(install, receipt), install.shared ? "site" : ""});
      entries.push_back(Json::object({{"package", package->name},
                                      {"version", install.name.version},
                                      {"prefix", install.prefix},
                                      {"source", receipt.source},
                                      {"name", install.name.str()},
                                      {"cuda", install.name.cuda},
                                      {"components", Json::array(receipt.components)},
                                      {"runtime_only", install.is_runtime_only()},
                                      {"size", size},
                                      {"site", install.shared},
                                      {"selected", is_selected}}));
    }
  }
  const Strings linkable = linkable_toolkits(context);
  if (options.json) {
    context.console.print(
        Json::object({{"installed", Json::array(entries)}, {"linkable", Json::array(linkable)}})
            .str());
    return;
  }
  context.console.print(table(rows));
  if (rows.empty()) {
    context.console.note("Nothing is installed. `cudaenv list --remote` shows what can be.");
  }
  if (!linkable.empty() && !options.bare) {
    context.console.note(
        fmt::format("`cudaenv link` would adopt the CUDA in {}.", enumerate(linkable)));
  }
}

bool is_installed(const Release& release, const std::vector<Install>& installs) {
  return std::ranges::any_of(
      installs, [&](const Install& install) { return install.name.version == release.version; });
}

/// Among all packages, a library whose only source is out of reach is passed over.
Listing remote_listing(Catalog& catalog, const Package& package, bool among_all,
                       const Context& context) {
  try {
    return catalog.list(package);
  } catch (const Error& error) {
    if (!among_all || package.is_toolkit()) {
      throw;
    }
    context.console.detail(error.what());
    return {};
  }
}

/// A library is judged with the selected toolkit. Nothing where there is nothing to judge.
std::optional<std::string> verdict_here(const Package& package, const Release& release,
                                        const Version& selected, const Judge& judge) {
  Subject subject{.cuda = package.is_toolkit() ? release.version : selected,
                  .has_compiler = package.is_toolkit() && !release.runtime_only};
  if (package.is_driver()) {
    subject = {.cuda = {}, .forward = ForwardDriver{release.version}};
  } else if (package.name == "cudnn" && !selected.empty()) {
    subject.cudnn = release.version;
  } else if (!package.is_toolkit()) {
    return std::nullopt;
  }
  return to_string(verdict_of(apply_rules({subject, judge.machines().front(), judge.matrix()})));
}

Version selected_toolkit(const Context& context) {
  try {
    const auto install = select(context).toolkit.install;
    return install ? install->name.version : Version();
  } catch (const Error&) {
    return {};
  }
}

void list_remote(const ListOptions& options, const Context& context) {
  const Judge judge(context);
  const Version selected = selected_toolkit(context);
  Catalog catalog(context, options.source, context.console);
  std::vector<Json> entries;
  std::vector<Strings> rows;
  for (const Package* package : packages_to_list(options)) {
    const Listing listing = remote_listing(catalog, *package, options.package.empty(), context);
    const std::vector<Install> installs = context.root.installs(*package);
    for (const Release& release : listing.releases) {
      const bool installed = is_installed(release, installs);
      const auto verdict = verdict_here(*package, release, selected, judge);
      rows.push_back(options.bare
                         ? Strings{package->spec(release.version.str())}
                         : Strings{package->name, release.version.str(), listing.source,
                                   verdict.value_or(""), release.runtime_only ? "runtime only" : "",
                                   installed ? "installed" : ""});
      entries.push_back(Json::object({{"package", package->name},
                                      {"version", release.version},
                                      {"source", listing.source},
                                      {"verdict", verdict},
                                      {"runtime_only", release.runtime_only},
                                      {"installed", installed}}));
    }
  }
  context.console.print(options.json ? Json::object({{"available", Json::array(entries)}}).str()
                                     : table(rows));
  if (rows.empty()) {
    context.console.note("The source has no releases. With a mirror, check its address.");
  }
}

}  // namespace

void list(const ListOptions& options, Context& context) {
  if (options.remote) {
    list_remote(options, context);
  } else {
    list_installed(options, context);
  }
}

}  // namespace cudaenv::commands
