#include "cudaenv/catalog/manifest.hpp"

#include <nlohmann/json.hpp>

#include "cudaenv/base/shallow_json.hpp"

namespace cudaenv {
namespace {

using Json = nlohmann::json;

std::string text_at(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

bool is_made_of(const std::string& text, std::string_view punctuation) {
  return !text.empty() && std::ranges::all_of(text, [&](char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
           contains(punctuation, character);
  });
}

Archive read_archive(const std::string& name, const Json& component, const Json& entry,
                     const Url& base_url) {
  const std::string path = text_at(entry, "relative_path");
  // The name becomes a folder's, and the path must stay on the server that gave it.
  if (!is_made_of(name, "_-")) {
    throw Error(k_bad_manifest, "{} is not a component's name", excerpt(name));
  }
  if (!is_made_of(path, "_-+./~") || path.starts_with('/') || contains(split(path, '/'), "..")) {
    throw Error(k_bad_manifest, "{} has the unusable path {}", name, excerpt(path));
  }
  Archive archive{name, text_at(component, "version"), base_url.below(path),
                  lowercase(text_at(entry, "sha256"))};
  if (!is_sha256(archive.sha256)) {
    throw Error(k_bad_manifest, "{} has no valid sha256", name);
  }
  const Json size = entry.value("size", Json());
  archive.size =
      size.is_number_unsigned() ? size.get<std::uint64_t>() : parse_number(text_at(entry, "size"));
  return archive;
}

Role role_of(const std::string& name, const Json& component, const std::string& compiler_version) {
  if (const Component* known = recognise_component(name, text_at(component, "name"))) {
    return known->role;
  }
  const std::string licence = text_at(component, "license");
  if (licence == "NVIDIA Driver" || licence == "NVIDIA Proprietary" ||
      contains_text(name, "nvidia_driver")) {
    return Role::driver;
  }
  // The parts that NVIDIA splits off the compiler keep its version number. With no compiler in
  // sight, anything might be part of it.
  const bool with_compiler =
      compiler_version.empty() || text_at(component, "version") == compiler_version;
  return with_compiler ? Role::compiler : Role::extra;
}

std::string find_compiler_version(const Json& manifest) {
  for (const auto& [name, component] : manifest.items()) {
    const Component* known = recognise_component(name, text_at(component, "name"));
    if (known != nullptr && known->name == "cuda_nvcc") {
      return text_at(component, "version");
    }
  }
  return {};
}

/// "cuda12" serves every 12.x. Before 11 a build served one series, and "cuda10" meant 10.2.
std::optional<Version> parse_variant(std::string_view key) {
  if (!consume(key, "cuda")) {
    return std::nullopt;
  }
  return Version::parse(key == "10" ? "10.2" : key);
}

}  // namespace

std::vector<ManifestEntry> parse_manifest(const std::string& text, const Url& base_url,
                                          const std::string& platform) {
  require_shallow_json(text);
  const Json manifest = Json::parse(text, nullptr, false);
  if (!manifest.is_object()) {
    throw Error(k_bad_manifest, "it is not a JSON manifest, but starts with {}",
                excerpt(trim(text)));
  }
  const std::string compiler_version = find_compiler_version(manifest);
  std::vector<ManifestEntry> entries;
  for (const auto& [name, details] : manifest.items()) {
    const auto builds = details.find(
        details.contains(platform) ? platform : platform.substr(0, platform.find('-')) + "-all");
    if (builds == details.end() || !builds->is_object()) {
      continue;
    }
    const Component component{name, role_of(name, details, compiler_version)};
    if (builds->contains("relative_path")) {
      entries.push_back({component, {}, read_archive(name, details, *builds, base_url)});
    }
    for (const auto& [key, build] : builds->items()) {
      if (const auto variant = parse_variant(key)) {
        entries.push_back({component, *variant, read_archive(name, details, build, base_url)});
      }
    }
  }
  return entries;
}

std::vector<Version> parse_listing(const std::string& listing) {
  constexpr std::string_view k_lead = "redistrib_";
  std::vector<Version> labels;
  for (auto at = listing.find(k_lead); at != std::string::npos; at = listing.find(k_lead, at)) {
    at += k_lead.size();
    const std::string_view rest = std::string_view(listing).substr(at, 40);
    if (const auto label = Version::parse(rest.substr(0, rest.find(".json")))) {
      add_unique(labels, *label);
    }
  }
  return labels;
}

}  // namespace cudaenv
