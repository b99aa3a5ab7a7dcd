#pragma once

#include "cudaenv/catalog/components.hpp"

namespace cudaenv {

/// One archive that a redist manifest lists.
struct ManifestEntry {
  Component component;
  Version variant;  ///< The toolkits it was built for; empty in the flat form.
  Archive archive;
};

/// The entries for `platform` in one of NVIDIA's redistrib_*.json files, which lay in `base_url`.
std::vector<ManifestEntry> parse_manifest(const std::string& text, const Url& base_url,
                                          const std::string& platform);

/// The labels of the manifests that a folder's listing names.
std::vector<Version> parse_listing(const std::string& listing);

}  // namespace cudaenv
