#include "cudaenv/catalog/catalog.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/catalog/release_search.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {
namespace {

Strings usual_sources(const Situation& situation) {
  const bool has_mirror = Settings(situation.root, situation.variables).get("mirror").has_value();
  Strings usual;
  for (const KnownSource& source : known_sources()) {
    if (const Origin& origin = origin_of(source.provenance); origin.is_original || !has_mirror) {
      usual.emplace_back(origin.name);
    }
  }
  return usual;
}

Error left_out(const Source& needed, const std::vector<Source*>& allowed) {
  return Error(k_bad_setting, "this needs files from {}, but the only source allowed is {}",
               needed.origin().title, enumerate(collect(allowed, &Source::name), "or"))
      .with_hint(
          "add `--source {}`, or change the source that `cudaenv config` shows; to change a lock's "
          "source, run `cudaenv lock --update`",
          needed.name());
}

void save_list(const Path& file, const std::vector<Release>& releases) {
  std::string text = "schema 1\n";
  for (const Release& release : releases) {
    text += fmt::format("{} {} {}\n", release.runtime_only ? "runtime" : "release",
                        release.version.str(), join(to_strings(release.built_for), " "));
  }
  make_directories(file.parent_path());
  replace_file(file, text);
}

std::vector<Release> load_list(const Path& file) {
  std::vector<Release> releases;
  for (const Line& line : parse_lines(read_file(file).value_or(""))) {
    if (const auto numbers = collect(line.values(), leading_version);
        !numbers.empty() && line.key != "schema") {
      releases.push_back(
          {numbers.front(), line.key == "runtime", {numbers.begin() + 1, numbers.end()}});
    }
  }
  return releases;
}

}  // namespace

std::vector<Version> remembered_releases(const Root& root, const Package& package) {
  std::vector<Version> versions;
  const Path folder = root.cache() / "releases";
  for (const std::string& source : source_names()) {
    for (const std::string& name : list_directory(folder, package.name + "-" + source + "-")) {
      append(versions, collect(load_list(folder / name), &Release::version));
    }
  }
  return versions;
}

Strings named_sources(const Situation& situation, const std::string& option) {
  const auto setting = option.empty() ? Settings(situation.root, situation.variables).get("source")
                                      : Setting{option, "--source"};
  if (!setting) {
    return {};
  }
  const Strings names = distinct(split_list(lowercase(setting->value)));
  for (const std::string& name : names.empty() ? Strings{setting->value} : names) {
    if (!contains(source_names(), name)) {
      throw with_setting_origin(no_such("source", name, source_names()), *setting)
          .as(option.empty() ? k_bad_setting : k_usage);
    }
  }
  return names;
}

Catalog::Catalog(const Situation& situation, const std::string& source_option, Reporter& reporter)
    : m_root(situation.root),
      m_is_for_windows(is_for_windows(situation.variables)),
      m_reporter(&reporter),
      m_network(situation.variables, reporter) {
  for (const KnownSource& source : known_sources()) {
    m_sources.push_back(source.open(situation, m_network, reporter));
  }
  const Strings named = named_sources(situation, source_option);
  m_is_order_named = !named.empty();
  for (const std::string& name : named.empty() ? usual_sources(situation) : named) {
    m_order.push_back(m_sources[parse_named<std::size_t>("source", name, source_names())].get());
  }
}

Strings Catalog::order() const { return collect(m_order, &Source::name); }

Plan Catalog::plan(const Want& want, bool fall_back) {
  const Package& package = want.request.package();
  const InstallName& pattern = want.request.pattern();
  if (m_is_for_windows && pattern.provenance == Provenance::conda) {
    throw Error(k_unsupported, "{} is conda-forge's build, which cudaenv installs only on Linux",
                want.request.title())
        .with_hint("ask for {} instead", package.spec(pattern.version.str()));
  }
  const bool names_source = pattern.names_its_origin() && !pattern.origin().is_adopted &&
                            source_of(pattern).carries(package);
  const auto only = names_source ? pattern.provenance : want.source;
  Plan plan;
  ask_in_turn(package, [&](Source& source) { plan = plan_newest(source, want); }, fall_back, only);
  return plan;
}

Source& Catalog::source_of(const InstallName& name) const {
  Source& source =
      *m_sources[parse_named<std::size_t>("source", name.origin().name, source_names())];
  if (!name.names_its_origin() && !contains(m_order, &source)) {
    throw left_out(source, m_order);
  }
  return source;
}

// With a mirror, conda-forge is among the usual sources only as far as the mirror holds it.
std::vector<Source*> Catalog::find_carriers(const Package& package) const {
  if (m_is_for_windows && package.is_linux_only) {
    return {};
  }
  auto carriers = filtered(m_order, [&](const Source* source) { return source->carries(package); });
  for (const auto& source : m_sources) {
    const bool is_covered = std::ranges::any_of(carriers, [&](const Source* each) {
      return each == source.get() || each->lists_all_of(package);
    });
    if (!is_covered && !m_is_order_named && source->carries(package) && source->is_on_mirror()) {
      carriers.push_back(source.get());
    }
  }
  return carriers;
}

bool Catalog::carries(const Package& package) const { return !find_carriers(package).empty(); }

std::vector<Release> Catalog::last_list(const Source& source, const Package& package) const {
  return load_list(list_file(source, package));
}

std::vector<Release> Catalog::fresh_list(Source& source, const Package& package, Lister lister) {
  std::vector<Release> releases = lister(source, package);
  m_reporter->log_on_error([&] { save_list(list_file(source, package), releases); });
  return releases;
}

Listing Catalog::list(const Package& package) {
  try {
    Listing listing;
    ask_in_turn(package, [&](Source& source) {
      listing = {source.name(), fresh_list(source, package, list_builds)};
    });
    return listing;
  } catch (const Error& error) {
    for (const Source* source : m_order) {
      if (auto releases = last_list(*source, package);
          !releases.empty() && error.is_out_of_reach()) {
        m_reporter->warn(Error(k_unreachable, "{}; using the last list that {} sent", error.what(),
                               source->title()));
        return {source->name(), std::move(releases)};
      }
    }
    throw;
  }
}

Listing Catalog::update(const Package& package) {
  Listing news;
  ask_in_turn(package, [&](Source& source) {
    if (!contains(m_refreshed, &source)) {
      source.refresh();
      m_refreshed.push_back(&source);
    }
    const std::vector<Release> earlier = last_list(source, package);
    news = {source.name(), list_releases(source, package)};
    save_list(list_file(source, package), news.releases);
    std::erase_if(news.releases, [&](const Release& each) { return contains(earlier, each); });
  });
  return news;
}

std::vector<Source*> Catalog::carriers_of(const Package& package) const {
  if (m_is_for_windows && package.is_linux_only) {
    throw Error(
        k_unsupported, "{} is only for Linux{}", package.title,
        package.kind == Kind::compiler ? "; on Windows, nvcc uses Visual Studio's compiler" : "")
        .with_hint("to use it under WSL, install it with cudaenv for Linux");
  }
  std::vector<Source*> sources = find_carriers(package);
  if (sources.empty() && m_is_for_windows) {
    throw Error(k_unsupported, "for Windows, cudaenv can get {} only from NVIDIA", package.title)
        .with_hint(
            "add `--source nvidia`, or `--source conda,nvidia` to keep using conda-forge for "
            "Linux");
  }
  if (sources.empty()) {
    const auto* carrier =
        find_first(m_sources, [&](const auto& source) { return source->carries(package); });
    throw Error(k_not_offered, "{} is not available from {}", package.title,
                m_order.front()->title())
        .with_hint("add `--source {}`, or install a file with `--from`",
                   (carrier != nullptr ? *carrier : m_sources.front())->name());
  }
  return sources;
}

void Catalog::ask_in_turn(const Package& package, const std::function<void(Source&)>& ask,
                          bool fall_back, std::optional<Provenance> only) {
  auto sources = only ? std::vector{&source_of({{}, {}, *only})} : carriers_of(package);
  std::ranges::stable_partition(sources,
                                [&](Source* source) { return !contains(m_out_of_reach, source); });
  for (auto source = sources.begin();; ++source) {
    try {
      ask(**source);
      return;
    } catch (const Error& error) {
      const bool lacks_it = error.is(k_not_offered) || error.is(k_incompatible);
      if (lacks_it && !(*source)->lists_all_of(package) && source + 1 != sources.end()) {
        continue;
      }
      if (!error.is_out_of_reach()) {
        throw;
      }
      add_unique(m_out_of_reach, *source);
      if (!fall_back || !m_falls_back || source + 1 == sources.end()) {
        throw error.hints().empty()
            ? error
                  .with_hint(
                      "check the network, any proxy, and the mirror that `cudaenv config` shows")
                  .with_hint("to install from conda-forge instead, add `--source conda`")
            : error;
      }
      m_reporter->warn(
          Error(k_unreachable, "{}; trying {} instead", error.what(), source[1]->title()));
    }
  }
}

Path Catalog::list_file(const Source& source, const Package& package) const {
  return m_root.cache() / "releases" /
         fmt::format("{}-{}-{}", package.name, source.name(), fingerprint(source.title()));
}

}  // namespace cudaenv
