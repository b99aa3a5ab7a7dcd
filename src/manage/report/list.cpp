#include "cudaenv/manage/report/list.hpp"

#include "cudaenv/catalog/release_search.hpp"
#include "cudaenv/install/discovery.hpp"
#include "cudaenv/manage/projects.hpp"
#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/manage/source_probe.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

std::optional<Verdict> verdict_here(const Package& package, const Release& release,
                                    const Version& selected, const Judge& judge) {
  const Part part{&package, release.version, !release.runtime_only};
  if (!package.traits().has_builds) {
    return judge.verdict(subject_of({part}));
  }
  const Subject subject = subject_of({{&toolkit_package(), selected, false}, part});
  return !selected.empty() ? std::optional(judge.verdict(subject)) : std::nullopt;
}

}  // namespace

Plan receipt_or_blank(const Install& install, const World& world) {
  const auto receipt =
      world.reporter.warn_on_error([&] { return std::optional(read_receipt(install)); });
  return receipt ? *receipt
                 : Plan{.package = install.package,
                        .name = install.name,
                        .source = "unknown",
                        .size = listed_size(install.folder())};
}

std::vector<InstalledPackage> list_installs(const Packages& packages, const World& world) {
  // A faulty selection is no reason to list nothing.
  const auto selection =
      world.reporter.warn_on_error([&] { return std::optional(world.select_and_warn()); });
  const auto projects =
      world.reporter.warn_on_error([&] { return known_projects(world, pin_folders(world)); });
  std::vector<InstalledPackage> held;
  for (const Package* package : packages) {
    for (const Install& install : world.root.installs(*package)) {
      held.push_back({install, receipt_or_blank(install, world),
                      selection && selection->selects(install), folders_using(install, projects)});
    }
  }
  return held;
}

Strings linkable_toolkits(const World& world) {
  const std::vector<Plan> receipts = read_receipts(world.root, toolkit_package());
  return filtered(collect(discover_toolkits(deactivate(world.variables)),
                          [](const ForeignToolkit& each) { return each.home.path.string(); }),
                  [&](const Path& home) { return !contains(receipts, home, &Plan::adopted_from); });
}

std::vector<Offered> list_offers(const Packages& packages, const std::string& source,
                                 const World& world) {
  const Judge judge = make_judge(world);
  const auto toolkit = unless_failing([&] { return select(world).toolkit.install; });
  const Version selected = toolkit ? toolkit->name.version : Version();
  Catalog catalog(world, source, world.reporter);
  std::vector<Offered> offers;
  for (const Package* package : packages) {
    const auto list = [&] { return catalog.list(*package); };
    const bool is_needed = packages.size() == 1 || package->traits().is_essential;
    const Listing listing = is_needed ? list() : world.reporter.log_on_error(list);
    const auto installed = collect(world.root.installs(*package),
                                   [](const Install& each) { return each.name.version; });
    for (const Release& release : listing.releases) {
      offers.push_back({package, release, listing.source,
                        verdict_here(*package, release, selected, judge),
                        contains(installed, release.version)});
    }
  }
  return offers;
}

void update_lists(const std::string& source, const World& world) {
  Catalog catalog(world, source, world.reporter);
  for (const Package& package : all_packages()) {
    if (!catalog.carries(package)) {
      continue;
    }
    Listing news;
    try {
      news = catalog.update(package);
    } catch (const Error& error) {
      // A library may come only from a source that this user has never needed.
      if (package.traits().is_essential || !error.is_out_of_reach()) {
        throw;
      }
      world.reporter.warn(error.in(package.title));
      continue;
    }
    world.reporter.note(news.releases.empty()
                            ? fmt::format("{}: nothing new from {}", package.title, news.source)
                            : fmt::format("{}: {} new from {}, up to {}", package.title,
                                          news.releases.size(), news.source,
                                          news.releases.front().version.str()));
  }
}

void answer_source_probe(const Package& package, const World& world,
                         const std::function<void(const std::string&)>& tell) {
  Catalog catalog(world, "", world.reporter);
  Source& source = catalog.first_source_of(package);
  const auto versions = [&](std::vector<Release> releases) {
    std::erase_if(releases, std::mem_fn(&Release::runtime_only));
    // The releases that have no manifest are listed for any mirror, so they alone say nothing.
    // The catalog's few releases of NCCL leave out the next source's.
    const bool is_all = source.lists_all_of(package) || catalog.order().size() == 1;
    const bool says_something =
        !source.origin().is_original || std::ranges::any_of(releases, [&](auto& each) {
          return each.version >= package.redist_since;
        });
    return is_all && says_something ? join(to_strings(collect(releases, &Release::version)), " ")
                                    : "";
  };
  tell(fmt::format("source {}\ncompilers-from {}\nlast-had {}", source.title(),
                   source.origin().first_major_with_compiler,
                   versions(catalog.last_list(source, package))));
  tell("offers " + versions(catalog.fresh_list(source, package, list_releases)));
}

Strings available_versions(const Package& package, const World& world) {
  std::vector<Version> releases = KnownReleases::load(world.root).versions_of(package.name);
  append(releases, remembered_releases(world.root, package));
  Strings offers{"latest"};
  for (const Version& release : releases) {
    offers.insert(offers.end(), {release.series().str(), release.first(3).str()});
  }
  return offers;
}

Strings component_names() {
  Strings names{"static"};
  for (const Component& component : known_components()) {
    if (component.role != Role::driver) {
      const std::string& name = component.name;
      names.insert(names.end(), {name, name.substr(name.starts_with("cuda_") ? 5
                                                   : name.starts_with("lib") ? 3
                                                                             : 0)});
    }
  }
  return names;
}

}  // namespace cudaenv
