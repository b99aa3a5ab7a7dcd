#include "cudaenv/catalog/nvidia_source.hpp"

#include "cudaenv/base/parallel.hpp"
#include "cudaenv/catalog/checked_download.hpp"
#include "cudaenv/catalog/release_search.hpp"
#include "cudaenv/net/url.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {
namespace {

constexpr const char* k_nvidia = "https://developer.download.nvidia.com";

Url checked_mirror(const Setting& mirror) {
  Url url = mirror.value;
  if (!matches_any(mirror.value, {"http://*", "https://*", "file:///*"})) {
    throw with_setting_origin(
        Error(k_bad_setting, "{} is not the address of a mirror", excerpt(url.redacted()))
            .with_hint("it has to start with http://, https:// or file:///"),
        mirror);
  }
  if (const auto folder = local_path(url); folder && !is_folder(*folder)) {
    throw with_setting_origin(
        Error(k_bad_setting, "there is no folder {}", folder->string())
            .with_hint("correct the address, or fill the folder with `cudaenv mirror`"),
        mirror);
  }
  return url;
}

bool is_part_of_a_toolkit(const ManifestEntry& entry) {
  return entry.component.role == Role::core || entry.component.role == Role::compiler;
}

/// From JetPack 7 an Orin takes the archives of Arm servers, but has a cuda-compat of its own.
void prefer_orins_compat(std::vector<ManifestEntry>& entries) {
  std::erase_if(entries, [](auto& each) { return each.component.name == "cuda_compat"; });
  for (ManifestEntry& entry : entries) {
    entry.component.name = replace_all(entry.component.name, "cuda_compat_orin", "cuda_compat");
  }
}

/// A manifest in the flat form does not say which toolkits an archive serves.
std::vector<Version> variants_of(const ManifestEntry& entry, const Package& library,
                                 const Version& release) {
  if (entry.component.name != library.redist_component) {
    return {};
  }
  if (!library.traits().has_builds) {
    return {Version()};
  }
  const auto later = library.flat_builds.upper_bound(release);
  const bool by_table = entry.variant.empty() && later != library.flat_builds.begin();
  return by_table ? std::prev(later)->second : std::vector{entry.variant};
}

void choose_toolkit_archives(Plan& plan, const Want& want, std::vector<ManifestEntry> entries,
                             Reporter& reporter) {
  std::erase_if(entries, [&](const ManifestEntry& entry) {
    return !plan.name.version.agrees_with(entry.variant);
  });
  const std::vector<Component> offered = collect(entries, &ManifestEntry::component);
  const Strings lost =
      forget_withdrawn(plan.choice, want.choice, collect(offered, &Component::name));
  if (!lost.empty() && want.reinstall) {
    reporter.warn(Error(k_not_offered, "{} no longer comes with {}; continuing without it",
                        plan.title(), enumerate(lost, "or")));
  }
  plan.components = choose_components(offered, plan.choice, plan.title());
  for (const ManifestEntry& entry : entries) {
    if (contains(plan.components, entry.component.name)) {
      plan.archives.push_back(entry.archive);
    }
  }
}

}  // namespace

NvidiaSource::NvidiaSource(const Situation& situation, const Network& network, Reporter& reporter)
    : Source(Provenance::nvidia),
      m_network(&network),
      m_reporter(&reporter),
      m_known(KnownReleases::load(situation.root)),
      m_platform(detect_platform(situation.variables)) {
  if (const auto mirror = Settings(situation.root, situation.variables).get("mirror")) {
    m_mirror = checked_mirror(*mirror);
  }
  m_is_orin =
      m_platform.short_name == "sbsa" &&
      contains_text(
          read_file(system_root(situation.variables) / "proc/device-tree/compatible").value_or(""),
          "tegra234");
  if (m_is_orin) {
    std::erase_if(m_known.files,
                  [](const KnownFile& each) { return each.package == "cuda-compat"; });
  }
}

std::string NvidiaSource::title() const {
  return m_mirror.empty() ? "NVIDIA's server" : "the mirror " + m_mirror.redacted();
}

std::vector<Release> NvidiaSource::releases(const Request& request) {
  const Package& package = request.package();
  std::vector<Release> found;
  for (const KnownFile& file : known_files(m_known, package, m_platform.name)) {
    // A newer one would be chosen before the manifests' releases, so a mirror has to have it.
    const auto is_held = [&] { return is_on_server(mirrored(file.url)); };
    if (file.version < package.redist_since || m_mirror.empty() ||
        (file.version.agrees_with(request.version()) && is_held())) {
      found.push_back({file.version});
    }
  }
  if (package.redist_product.empty()) {
    return found;
  }
  if (request.version() < package.redist_since &&
      !package.redist_since.starts_with(request.version())) {
    if (m_platform.is_windows() && !request.version().empty()) {
      throw Error(k_not_offered, "for Windows, NVIDIA's archives of {} begin with {}",
                  package.title, package.redist_since.str())
          .with_hint(
              "{}",
              package.traits().has_components
                  ? "install it with NVIDIA's installer, then run `cudaenv link`"
                  : "download its zip from NVIDIA, and give that to `cudaenv install --from`");
    }
    return found;
  }
  std::vector<Version> labels = listed_labels(package);
  if (labels.empty()) {
    labels = probed_labels(request);
  }
  // The toolkit's manifests have it for few platforms.
  if (package.kind == Kind::driver) {
    std::erase_if(labels,
                  [&](const Version& label) { return !label.agrees_with(request.version()); });
    prefetch(package, labels);
    std::erase_if(labels, [&](const Version& label) { return variants(package, label).empty(); });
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
  if (release < library.redist_since || library.redist_product.empty()) {
    const auto is_it = [&](const KnownFile& file) { return file.version == release; };
    return collect(filtered(known_files(m_known, library, m_platform.name), is_it),
                   &KnownFile::cuda);
  }
  std::vector<Version> found;
  for (const ManifestEntry& entry : manifest(library, release)) {
    append(found, variants_of(entry, library, release));
  }
  return found;
}

std::optional<Plan> NvidiaSource::plan(const Want& want, const Version& release,
                                       const Version& variant) {
  const Package& package = want.request.package();
  for (const KnownFile& file : known_files(m_known, package, m_platform.name)) {
    if (file.version == release && file.cuda == variant) {
      return plan_known(file, want);
    }
  }
  if (package.redist_product.empty()) {
    return std::nullopt;
  }
  const std::vector<ManifestEntry>& entries = manifest(package, release);
  Plan plan{&package, {release.first(3), variant}, name()};
  plan.choice = want.choice_for(plan.name);
  plan.manifest_url = manifest_url(package, release);
  if (!package.traits().has_components) {
    for (const ManifestEntry& entry : entries) {
      if (plan.archives.empty() && contains(variants_of(entry, package, release), variant)) {
        plan.archives.push_back(entry.archive);
      }
    }
  } else if (std::ranges::any_of(entries, is_part_of_a_toolkit)) {
    choose_toolkit_archives(plan, want, entries, *m_reporter);
  }
  return plan.archives.empty() ? std::nullopt : std::optional(plan);
}

void NvidiaSource::locate(Plan& locked) {
  Want want{Request(*locked.package, locked.name.str()), std::nullopt, locked.choice};
  // What a profile holds may differ between releases of cudaenv.
  want.choice.include(locked.components);
  want.dry_run = true;
  const Plan offered = plan_newest(*this, want);
  locked.manifest_url = offered.manifest_url;
  for (Archive& archive : locked.archives) {
    const Archive* now = offered.find_archive(archive.component);
    if (now == nullptr || (!contains(archive.earlier_uploads, now->sha256) &&
                           !contains(now->earlier_uploads, archive.sha256))) {
      throw Error(k_lock_mismatch, "{} of {} has changed since it was locked", archive.component,
                  locked.title())
          .with_details({"locked  " + archive.sha256,
                         "offered " + (now != nullptr ? now->sha256 : "nothing")})
          .with_hint("if you trust the change, run `cudaenv lock --update`");
    }
    archive.url = now->url;
    archive.packaging = now->packaging;
  }
}

// Only a runfile has archives that are no components: its patches.
Strings NvidiaSource::omitted_archives(const Plan& locked) {
  Strings omitted;
  const Want want{Request(*locked.package, locked.name.str()), std::nullopt, locked.choice};
  for (const KnownFile& file : known_files(m_known, *locked.package, m_platform.name)) {
    if (file.version == locked.name.version && file.cuda == locked.name.cuda) {
      omitted = collect(plan_known_file(m_known, file, want).archives, &Archive::component);
    }
  }
  std::erase_if(omitted, [&](auto& name) { return locked.find_archive(name) != nullptr; });
  return omitted;
}

void NvidiaSource::fetch(std::vector<Archive>& archives, const Receiver& receiver) {
  download_all(archives, receiver, *m_network, *m_reporter);
}

Plan NvidiaSource::plan_known(const KnownFile& file, const Want& want) const {
  Plan plan = plan_known_file(m_known, file, want);
  const std::vector<Archive> missing =
      missing_archives(plan, want.reinstall ? nullptr : want.receipt_of(plan.name));
  for (Archive& archive : plan.archives) {
    archive.url = mirrored(archive.url);
    if (want.dry_run || !contains(missing, archive.component, &Archive::component)) {
      continue;
    }
    if (archive.sha256.empty() && !want.reinstall) {
      throw Error(k_no_hash, "no hash is known for {}, so it cannot be checked",
                  archive.file_name())
          .with_hint("to install it unchecked, add `--force`");
    }
    archive.size = m_network->size_of(archive.url);
  }
  return plan;
}

Url NvidiaSource::mirrored(const Url& url) const {
  return m_mirror.empty() ? url : rebase_url(url, m_mirror);
}

Url NvidiaSource::base_url(const Package& package) const {
  return mirrored(fmt::format("{}/compute/{}/redist/", k_nvidia, package.redist_product));
}

Url NvidiaSource::manifest_url(const Package& package, const Version& label) const {
  return base_url(package).below(fmt::format("redistrib_{}.json", label.str()));
}

Path NvidiaSource::path_in_mirror(const Url& url) const {
  const std::string location = url.location();
  std::string_view rest = location;
  const bool is_below_base = consume(rest, mirrored(std::string(k_nvidia) + "/").location());
  Path path = Path(is_below_base ? rest : path_of(url)).relative_path();
  if (!path.has_filename() || contains(split(path.string(), '/'), "..")) {
    throw Error(k_bad_file, "{} cannot be stored in a mirror", excerpt(url.redacted()));
  }
  return path;
}

bool NvidiaSource::is_on_server(const Url& url) const {
  try {
    m_network->size_of(url);
    return true;
  } catch (const Error& error) {
    if (!error.is(k_not_found) && !error.is(k_forbidden)) {
      throw;
    }
    return false;
  }
}

void NvidiaSource::prefetch(const Package& library, const std::vector<Version>& releases) {
  const auto labels = filtered(releases, [&](const Version& label) {
    return !library.redist_product.empty() && label >= library.redist_since &&
           !m_manifests.contains(manifest_url(library, label));
  });
  std::vector<std::vector<ManifestEntry>> entries(labels.size());
  in_parallel(labels.size(), 8, [&](std::size_t index) {
    // A list is of use without them.
    entries[index] = unless_failing([&] {
      return entries_in(m_network->fetch_text(manifest_url(library, labels[index])).value_or("{}"),
                        library);
    });
  });
  for (std::size_t index = 0; index < labels.size(); ++index) {
    m_manifests[manifest_url(library, labels[index])] = std::move(entries[index]);
  }
}

std::optional<std::string> NvidiaSource::fetch_unless_refused(const Url& url) {
  try {
    return m_network->fetch_text(url);
  } catch (const Error& error) {
    if (!error.is(k_forbidden)) {
      throw;
    }
    m_refusal = error;
    return std::nullopt;
  }
}

const std::vector<Version>& NvidiaSource::listed_labels(const Package& package) {
  if (!m_listings.contains(package.name)) {
    m_listings[package.name] = parse_listing(fetch_unless_refused(base_url(package)).value_or(""));
  }
  return m_listings[package.name];
}

std::vector<Version> NvidiaSource::probed_labels(const Request& request) {
  const Version& wanted = request.version();
  std::vector<Version> labels = m_known.manifests[request.package().name];
  if (wanted.size() >= 2) {
    add_unique(labels, wanted.size() == 2 ? Version(wanted.str() + ".0") : wanted);
  }
  // A refused listing says nothing: few servers list folders.
  if (std::ranges::none_of(m_manifests, [](auto& each) { return each.second.empty(); })) {
    m_refusal.reset();
  }
  std::erase_if(labels, [&](const Version& label) {
    return !label.agrees_with(wanted) || manifest(request.package(), label).empty();
  });
  // A server that has given any manifest lets us in, so its 403 meant that a file is missing.
  if (m_refusal &&
      std::ranges::all_of(m_manifests, [](auto& each) { return each.second.empty(); })) {
    throw Error(*m_refusal);
  }
  return labels;
}

const std::vector<ManifestEntry>& NvidiaSource::manifest(const Package& package,
                                                         const Version& label) {
  const Url url = manifest_url(package, label);
  if (!m_manifests.contains(url)) {
    const std::string text = fetch_unless_refused(url).value_or("{}");
    try {
      m_manifests[url] = entries_in(text, package);
    } catch (const Error& error) {
      throw error.as(k_bad_manifest)
          .in("cannot use " + url.redacted())
          .with_hint("check that no proxy or login page is in front of {}", title());
    }
  }
  return m_manifests[url];
}

std::vector<ManifestEntry> NvidiaSource::entries_in(const std::string& text,
                                                    const Package& package) const {
  std::vector<ManifestEntry> entries = parse_manifest(text, base_url(package), m_platform.name);
  if (m_is_orin) {
    prefer_orins_compat(entries);
  }
  return entries;
}

}  // namespace cudaenv
