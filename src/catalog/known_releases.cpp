#include "cudaenv/catalog/known_releases.hpp"

#include <embedded/releases.hpp>
#include <nlohmann/json.hpp>

#include "cudaenv/base/lines.hpp"

namespace cudaenv {
namespace {

using Json = nlohmann::json;

Version version_at(const Json& row, const char* key) {
  return Version(row.at(key).get_ref<const std::string&>());
}

KnownFile read_file_row(const Json& row) {
  KnownFile file{row.at("package"),
                 version_at(row, "version"),
                 row.contains("cuda") ? version_at(row, "cuda") : Version(),
                 row.value("patch", 0),
                 row.at("platform"),
                 row.at("url"),
                 row.at("sha256")};
  if (!std::ranges::all_of(file.sha256, is_sha256)) {
    throw Error(k_bad_file, "{} has an invalid sha256", excerpt(file.url));
  }
  return file;
}

KnownReleases parse(std::string_view text) {
  const Json catalog = Json::parse(text);
  require_schema(catalog.at("schema").dump());
  KnownReleases known;
  for (const auto& [package, labels] : catalog.at("manifests").items()) {
    known.manifests[package] =
        collect(labels.get<Strings>(), [](auto& each) { return Version(each); });
  }
  for (const Json& row : catalog.at("builds")) {
    known.builds.push_back(
        {version_at(row, "release"), version_at(row, "nvcc"), version_at(row, "cudart")});
  }
  known.files = collect(catalog.at("files"), read_file_row);
  return known;
}

}  // namespace

KnownReleases KnownReleases::load(const Root& root) {
  const Path file = root.path() / "releases.json";
  const auto text = read_file(file);
  try {
    return parse(text ? *text : embedded::k_releases);
  } catch (const std::exception& fault) {
    throw Error(k_bad_file, "{}: {}", file.string(), fault.what())
        .with_hint("correct the file, or remove it to use the built-in catalog");
  }
}

std::vector<Version> KnownReleases::versions_of(const std::string& package,
                                                const Version& cuda) const {
  std::vector<Version> versions =
      manifests.contains(package) ? manifests.at(package) : std::vector<Version>();
  for (const KnownFile& file : files) {
    if (file.package == package && (cuda.empty() || cuda.starts_with(file.cuda))) {
      versions.push_back(file.version);
    }
  }
  return versions;
}

const KnownFile* KnownReleases::find_by_hash(const std::string& sha256) const {
  return find_first(files, [&](const KnownFile& file) { return contains(file.sha256, sha256); });
}

std::optional<Version> KnownReleases::release_with(const Version& nvcc,
                                                   const Version& cudart) const {
  const auto fitting = filtered(builds, [&](const ReleaseBuild& build) {
    return build.nvcc.starts_with(nvcc) && build.cudart.starts_with(cudart);
  });
  const bool told_by_a_build = nvcc.size() >= 3 || cudart.size() >= 3;
  return told_by_a_build && fitting.size() == 1 ? std::optional(fitting[0].release) : std::nullopt;
}

}  // namespace cudaenv
