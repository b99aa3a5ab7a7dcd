#include "cudaenv/catalog/catalog.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/catalog/conda_source.hpp"
#include "cudaenv/catalog/resolve.hpp"

namespace cudaenv {
namespace {

Setting source_setting(const Settings& settings, const std::string& option) {
  if (!option.empty()) {
    return {option, "--source"};
  }
  return settings.get("source").value_or(
      Setting{settings.get("mirror") ? "nvidia" : "nvidia,conda", "default"});
}

void save_list(const Path& file, const std::vector<Release>& releases) {
  std::string text = "schema 1\n";
  for (const Release& release : releases) {
    text +=
        fmt::format("{} {}\n", release.runtime_only ? "runtime" : "release", release.version.str());
  }
  make_directories(file.parent_path());
  replace_file(file, text);
}

std::vector<Release> load_list(const Path& file) {
  std::vector<Release> releases;
  for (const Line& line : parse_lines(read_file(file).value_or(""))) {
    if (const auto version = Version::parse(line.value); version && line.key != "schema") {
      releases.push_back({*version, line.key == "runtime"});
    }
  }
  return releases;
}

}  // namespace

std::vector<Version> remembered_releases(const Root& root, const Package& package) {
  std::vector<Version> versions;
  const Path folder = root.cache() / "releases";
  for (const char* source : {"-nvidia-", "-conda-"}) {
    for (const std::string& name : list_directory(folder, package.name + source)) {
      std::ranges::transform(load_list(folder / name), std::back_inserter(versions),
                             &Release::version);
    }
  }
  return versions;
}

Catalog::Catalog(const Situation& situation, const std::string& source_option, Reporter& reporter)
    : m_root(situation.root),
      m_reporter(&reporter),
      m_network(situation.variables, reporter),
      m_micromamba(CondaHome(m_root), detect_platform(situation.variables), situation.variables,
                   reporter) {
  const Settings settings(m_root, situation.variables);
  const Platform platform = detect_platform(situation.variables);
  m_nvidia = std::make_unique<NvidiaSource>(m_network, KnownReleases::load(m_root), platform,
                                            settings.get("mirror"));
  m_conda = std::make_unique<CondaSource>(m_micromamba, platform, reporter);
  const Setting order = source_setting(settings, source_option);
  const Strings names = split_words(replace_all(lowercase(order.value), ",", " "));
  for (const std::string& name : names.empty() ? Strings{order.value} : names) {
    if (name != "nvidia" && name != "conda") {
      throw Error("there is no source {}", excerpt(name))
          .with_hint("the sources are nvidia and conda")
          .in(order.origin)
          .as(source_option.empty() ? Failure::general : Failure::usage);
    }
    add_unique(m_order, name == "nvidia" ? static_cast<Source*>(m_nvidia.get()) : m_conda.get());
  }
}

Plan Catalog::plan(const Want& want, bool fall_back) {
  const Package& package = want.request.package();
  if (want.request.pattern().provenance == Provenance::conda && m_conda->carries(package)) {
    return resolve(*m_conda, want);
  }
  Plan plan;
  ask_in_turn(package, [&](Source& source) { plan = resolve(source, want); }, fall_back);
  return plan;
}

Plan Catalog::plan_from_nvidia(const Want& want) {
  require_nvidia();
  return resolve(*m_nvidia, want);
}

void Catalog::keep_only_nvidia() {
  require_nvidia();
  m_order = {m_nvidia.get()};
}

void Catalog::require_nvidia() const {
  if (!contains(m_order, m_nvidia.get())) {
    throw Error("this needs NVIDIA's own files, and the only source allowed is conda")
        .with_hint(
            "add nvidia to CUDAENV_SOURCE; a lock changes source with `cudaenv lock --update`");
  }
}

bool Catalog::carries(const Package& package) const {
  return std::ranges::any_of(m_order,
                             [&](const Source* source) { return source->carries(package); });
}

Listing Catalog::list(const Package& package) {
  Listing listing;
  Path file;
  try {
    ask_in_turn(package, [&](Source& source) {
      listing = {source.name(), list_releases(source, package)};
      file = list_file(source, package);
    });
  } catch (const Error& error) {
    for (const Source* source : m_order) {
      auto releases = load_list(list_file(*source, package));
      if (error.failure() == Failure::unreachable && !releases.empty()) {
        m_reporter->warn(
            Error("{}; this is the last list that {} gave", error.what(), source->title()));
        return {source->name(), std::move(releases)};
      }
    }
    throw;
  }
  try {
    save_list(file, listing.releases);
  } catch (const Error& error) {
    m_reporter->detail(error.what());
  }
  return listing;
}

Listing Catalog::update(const Package& package) {
  Listing news;
  ask_in_turn(package, [&](Source& source) {
    if (!contains(m_refreshed, &source)) {
      source.refresh();
      m_refreshed.push_back(&source);
    }
    const std::vector<Release> earlier = load_list(list_file(source, package));
    news = {source.name(), list_releases(source, package)};
    save_list(list_file(source, package), news.releases);
    std::erase_if(news.releases, [&](const Release& release) {
      return std::ranges::find(earlier, release.version, &Release::version) != earlier.end();
    });
  });
  return news;
}

void Catalog::ask_in_turn(const Package& package, const std::function<void(Source&)>& ask,
                          bool fall_back) {
  std::vector<Source*> sources = m_order;
  std::erase_if(sources, [&](const Source* source) { return !source->carries(package); });
  if (sources.empty()) {
    const Source& carrier =
        m_conda->carries(package) ? *m_conda : static_cast<const Source&>(*m_nvidia);
    throw Error("{} does not come from {}", package.title, m_order.front()->title())
        .with_hint("add `--source {}`, or install a file with `--from`", carrier.name());
  }
  std::ranges::stable_partition(sources,
                                [&](Source* source) { return !contains(m_out_of_reach, source); });
  for (auto source = sources.begin();; ++source) {
    try {
      ask(**source);
      return;
    } catch (const Error& error) {
      if (error.failure() != Failure::unreachable) {
        throw;
      }
      add_unique(m_out_of_reach, *source);
      if (!fall_back || source + 1 == sources.end()) {
        throw error.hints().empty()
            ? error
                  .with_hint(
                      "check the network, any proxy, and the `mirror` setting or CUDAENV_MIRROR")
                  .with_hint("`--source conda` installs from conda-forge")
            : error;
      }
      m_reporter->warn(Error("{}; trying {} instead", error.what(), source[1]->title()));
    }
  }
}

Path Catalog::list_file(const Source& source, const Package& package) const {
  return m_root.cache() / "releases" /
         fmt::format("{}-{}-{}", package.name, source.name(), fingerprint(source.title()));
}

}  // namespace cudaenv
