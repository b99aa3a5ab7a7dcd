#pragma once

#include "cudaenv/catalog/known_releases.hpp"
#include "cudaenv/catalog/manifest.hpp"
#include "cudaenv/catalog/source.hpp"

namespace cudaenv {

/// NVIDIA's own files, from NVIDIA or from a mirror: the releases that have a redist manifest, and
/// the older ones that only the catalog knows.
class NvidiaSource final : public Source {
 public:
  NvidiaSource(const Situation& situation, const Network& network, Reporter& reporter);

  std::string title() const override;

  bool carries(const Package& package) const override {
    return !package.redist_product.empty() ||
           contains(m_known.files, package.name, &KnownFile::package);
  }
  void prefetch(const Package& library, const std::vector<Version>& releases) override;
  bool lists_all_of(const Package& package) const override {
    return !package.redist_product.empty();
  }
  std::vector<Release> releases(const Request& request) override;
  std::vector<Version> variants(const Package& library, const Version& release) override;
  std::optional<Plan> plan(const Want& want, const Version& release,
                           const Version& variant) override;

  void locate(Plan& locked) override;
  Strings omitted_archives(const Plan& locked) override;
  void fetch(std::vector<Archive>& archives, const Receiver& receiver) override;
  std::size_t copy_to_mirror(const Plan& plan, const Path& folder) override;

 private:
  Path path_in_mirror(const Url& url) const;
  Url manifest_url(const Package& package, const Version& label) const;
  Plan plan_known(const KnownFile& file, const Want& want) const;
  Url mirrored(const Url& url) const;
  Url base_url(const Package& package) const;
  bool is_on_server(const Url& url) const;
  /// 403 is how nginx says that it lists no folders, and S3 that it has no such file.
  std::optional<std::string> fetch_unless_refused(const Url& url);
  const std::vector<Version>& listed_labels(const Package& package);
  std::vector<Version> probed_labels(const Request& request);
  /// Empty if there is no such manifest, or it has nothing for this platform.
  const std::vector<ManifestEntry>& manifest(const Package& package, const Version& label);

  std::vector<ManifestEntry> entries_in(const std::string& text, const Package& package) const;

  const Network* m_network;
  Reporter* m_reporter;
  KnownReleases m_known;
  Platform m_platform;
  bool m_is_orin = false;
  Url m_mirror;
  std::optional<Error> m_refusal;  ///< The last 403 for a manifest.
  std::map<std::string, std::vector<Version>> m_listings;
  std::map<Url, std::vector<ManifestEntry>> m_manifests;
};

}  // namespace cudaenv
