#include "cudaenv/catalog/nvidia_source.hpp"

#include "cudaenv/catalog/known_plans.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv {
namespace {

constexpr const char* k_nvidia = "https://developer.download.nvidia.com";

std::string checked_mirror(const Setting& mirror) {
  const std::string& url = mirror.value;
  if (!url.starts_with("http://") && !url.starts_with("https://") && !url.starts_with("file:///")) {
    throw Error("{} is not the address of a mirror", excerpt(without_credentials(url)))
        .with_hint("it has to start with http://, https:// or file:///")
        .in(mirror.origin);
  }
  if (const auto folder = local_path(url); folder && !is_folder(*folder)) {
    throw Error("there is no folder {}", folder->string())
        .with_hint("mend the address, or fill the folder with `cudaenv mirror`")
        .in(mirror.origin);
  }
  return url;
}

bool is_part_of_a_toolkit(const ManifestEntry& entry) {
  return entry.component.role == Role::core || entry.component.role == Role::compiler;
}

/// A manifest in the flat form does not say which toolkits an archive serves.
std::vector<Version> variants_of(const ManifestEntry& entry, const Package& library,
                                 const Version& release) {
  if (entry.component.name != library.redist_component) {
    return {};
  }
  if (library.is_driver()) {
    return {Version()};
  }
  const auto later = library.flat_builds.upper_bound(release);
  const bool by_table = entry.variant.empty() && later != library.flat_builds.begin();
  return by_table ? std::prev(later)->second : std::vector{entry.variant};
}

void choose_toolkit_archives(Plan& plan, const std::vector<ManifestEntry>& entries) {
  std::vector<Component> offered;
  for (const ManifestEntry& entry : entries) {
    offered.push_back(entry.component);
  }
  plan.components = choose_components(offered, plan.choice, plan.title());
  for (const ManifestEntry& entry : entries) {
    if (contains(plan.components, entry.component.name) &&
        plan.name.version.agrees_with(entry.variant)) {
      plan.archives.push_back(entry.archive);
    }
  }
}

}  // namespace

NvidiaSource::NvidiaSource(const Network& network, KnownReleases known, Platform platform,
                           const std::optional<Setting>& mirror)
    : m_network(&network),
      m_known(std::move(known)),
      m_platform(std::move(platform)),
      m_mirror(mirror ? checked_mirror(*mirror) : "") {}

std::string NvidiaSource::title() const {
  return m_mirror.empty() ? "NVIDIA's server" : "the mirror " + without_credentials(m_mirror);
}

std::vector<Release> NvidiaSource::releases(const Request& request) {
  const Package& package = request.package();
  std::vector<Release> found;
  for (const KnownFile* file : known_files(m_known, package, m_platform.name)) {
    found.push_back({file->version});
  }
  if (request.version() < package.redist_since &&
      !package.redist_since.starts_with(request.version())) {
    return found;
  }
  std::vector<Version> labels = listed_labels(package);
  if (labels.empty()) {
    labels = probed_labels(request);
  }
  for (const Version& label : labels) {
    // Earlier manifests exist, but lack components that every install needs.
    if (label >= package.redist_since) {
      found.push_back({label});
    }
  }
  return found;
}

std::vector<Version> NvidiaSource::variants(const Package& library, const Version& release) {
  std::vector<Version> found;
  if (release < library.redist_since) {
    for (const KnownFile* file : known_files(m_known, library, m_platform.name)) {
      if (file->version == release) {
        found.push_back(file->cuda);
      }
    }
    return found;
  }
  for (const ManifestEntry& entry : manifest(library, release)) {
    std::ranges::move(variants_of(entry, library, release), std::back_inserter(found));
  }
  return found;
}

std::optional<Plan> NvidiaSource::plan(const Want& want, const Version& release,
                                       const Version& variant) {
  const Package& package = want.request.package();
  for (const KnownFile* file : known_files(m_known, package, m_platform.name)) {
    if (file->version == release && file->cuda == variant) {
      return plan_known(*file, want);
    }
  }
  const std::vector<ManifestEntry>& entries = manifest(package, release);
  Plan plan{&package, {release.first(3), variant}, name()};
  plan.choice = want.choice_for(plan.name);
  plan.manifest_url = manifest_url(package, release);
  if (!package.is_toolkit()) {
    for (const ManifestEntry& entry : entries) {
      if (plan.archives.empty() && contains(variants_of(entry, package, release), variant)) {
        plan.archives.push_back(entry.archive);
      }
    }
  } else if (std::ranges::any_of(entries, is_part_of_a_toolkit)) {
    choose_toolkit_archives(plan, entries);
  }
  return plan.archives.empty() ? std::nullopt : std::optional(plan);
}

Plan NvidiaSource::plan_known(const KnownFile& file, const Want& want) const {
  Plan plan = plan_known_file(m_known, file, want);
  const std::vector<Archive> missing =
      missing_archives(plan, want.reinstall ? nullptr : want.receipt_of(plan.name));
  for (Archive& archive : plan.archives) {
    archive.url = mirrored(archive.url);
    if (want.dry_run ||
        std::ranges::find(missing, archive.component, &Archive::component) == missing.end()) {
      continue;
    }
    if (archive.sha256.empty() && !want.reinstall) {
      throw Error("no hash is known for {}, so it cannot be checked", file_name_of(archive.url))
          .with_hint("to install it unchecked, add `--force`");
    }
    archive.size = m_network->size_of(archive.url);
  }
  return plan;
}

std::string NvidiaSource::mirrored(const std::string& url) const {
  return m_mirror.empty() ? url : rebase_url(url, m_mirror);
}

std::string NvidiaSource::base_url(const Package& package) const {
  return mirrored(fmt::format("{}/compute/{}/redist/", k_nvidia, package.redist_product));
}

std::string NvidiaSource::manifest_url(const Package& package, const Version& label) const {
  return fmt::format("{}redistrib_{}.json", base_url(package), label.str());
}

Path NvidiaSource::path_on_server(const std::string& url) const {
  std::string_view rest = url;
  if (!consume(rest, mirrored(std::string(k_nvidia) + "/"))) {
    rest.remove_prefix(std::min(rest.size(), rest.find('/', std::string_view("https://").size())));
  }
  Path path = Path(rest).relative_path();
  if (!path.has_filename() || contains(path, Path(".."))) {
    throw Error("{} has no place in a mirror", excerpt(without_credentials(url)));
  }
  return path;
}

const std::vector<Version>& NvidiaSource::listed_labels(const Package& package) {
  if (!m_listings.contains(package.name)) {
    std::string listing;
    try {
      listing = m_network->fetch_text(base_url(package)).value_or("");
    } catch (const Error& error) {
      // That is how nginx and object stores say that they list no folders.
      if (!std::string_view(error.what()).ends_with("answered 403")) {
        throw;
      }
    }
    m_listings[package.name] = parse_listing(listing);
  }
  return m_listings[package.name];
}

std::vector<Version> NvidiaSource::probed_labels(const Request& request) {
  const Version& wanted = request.version();
  std::vector<Version> labels = m_known.manifests[request.package().name];
  if (wanted.size() >= 2) {
    add_unique(labels, wanted.size() == 2 ? Version(wanted.str() + ".0") : wanted);
  }
  std::erase_if(labels, [&](const Version& label) {
    return !label.agrees_with(wanted) || manifest(request.package(), label).empty();
  });
  return labels;
}

const std::vector<ManifestEntry>& NvidiaSource::manifest(const Package& package,
                                                         const Version& label) {
  const std::string url = manifest_url(package, label);
  if (!m_manifests.contains(url)) {
    const std::string text = m_network->fetch_text(url).value_or("{}");
    try {
      m_manifests[url] = parse_manifest(text, base_url(package), m_platform.name);
    } catch (const Error& error) {
      throw error.in("cannot use " + without_credentials(url))
          .with_hint("check that no proxy or login page stands before {}", title());
    }
  }
  return m_manifests[url];
}

}  // namespace cudaenv
