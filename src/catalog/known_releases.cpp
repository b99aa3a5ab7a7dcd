#include "cudaenv/catalog/known_releases.hpp"

#include <embedded/releases.hpp>
#include <nlohmann/json.hpp>

namespace cudaenv {

std::vector<Version> known_manifests(const Package& package) {
  const auto catalog = nlohmann::json::parse(embedded::k_releases);
  std::vector<Version> labels;
  for (const std::string& label : catalog.at("manifests").value(package.name, Strings())) {
    labels.emplace_back(label);
  }
  return labels;
}

}  // namespace cudaenv
