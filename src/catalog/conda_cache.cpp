#include "cudaenv/catalog/conda_cache.hpp"

#include <nlohmann/json.hpp>

#include "cudaenv/base/files.hpp"

namespace cudaenv {
namespace {

bool was_unpacked_from(const Path& folder, const Archive& archive) {
  const nlohmann::json record = nlohmann::json::parse(
      read_file(folder / "info/repodata_record.json").value_or(""), nullptr, false);
  return record.is_object() && record.value("sha256", "") == archive.sha256;
}

/// What the package says of each of its files; null if that cannot be read.
nlohmann::json paths_in(const Path& folder) {
  const nlohmann::json list =
      nlohmann::json::parse(read_file(folder / "info/paths.json").value_or(""), nullptr, false);
  return list.is_object() ? list.value("paths", nlohmann::json()) : nlohmann::json();
}

bool holds_its_files(const Path& folder) {
  const nlohmann::json paths = paths_in(folder);
  const auto is_there = [&](const nlohmann::json& entry) {
    const Path file = folder / entry.value("_path", "");
    std::error_code absent;
    return entry.value("path_type", "") == "hardlink"
               ? fs::file_size(file, absent) == entry.value("size_in_bytes", std::uintmax_t{0})
               : is_present(file);
  };
  return paths.is_array() && std::all_of(paths.begin(), paths.end(), is_there);
}

// Old releases keep packages at the top of the cache, new ones below the channel's address.
void index_cache(const Path& folder, std::multimap<std::string, Path>& index, int depth) {
  for (const std::string& name : list_directory(folder)) {
    index.emplace(name, folder / name);
    if (depth > 0 && is_real_folder(folder / name) && !is_folder(folder / name / "info")) {
      index_cache(folder / name, index, depth - 1);
    }
  }
}

}  // namespace

CondaCache::CondaCache(const std::string& folders) {
  constexpr int k_deepest = 10;
  for (const std::string& folder : split(folders, ',')) {
    index_cache(folder, m_entries, k_deepest);
  }
}

std::optional<Path> CondaCache::folder_of(const Archive& archive) const {
  const auto [first, last] = m_entries.equal_range(package_folder_name(archive));
  const auto found = std::find_if(
      first, last, [&](const auto& entry) { return was_unpacked_from(entry.second, archive); });
  return found == last ? std::nullopt : std::optional(found->second);
}

bool CondaCache::holds_whole(const Archive& archive) const {
  const auto folder = folder_of(archive);
  return folder && holds_its_files(*folder);
}

std::uint64_t CondaCache::downloaded_size(const Archive& archive) const {
  const auto file = m_entries.find(package_file_name(archive));
  if (file == m_entries.end() || m_entries.contains(package_folder_name(archive))) {
    return 0;
  }
  std::error_code gone;
  const auto size = fs::file_size(file->second, gone);
  return gone ? 0 : size;
}

std::map<Path, std::string> listed_hashes(const Path& folder) {
  std::map<Path, std::string> hashes;
  for (const nlohmann::json& entry : paths_in(folder)) {
    if (entry.value("path_type", "") == "hardlink" && entry.contains("sha256")) {
      hashes[folder / entry.value("_path", "")] = entry.value("sha256", "");
    }
  }
  return hashes;
}

std::string exact_spec(const Archive& archive) {
  return fmt::format("{}={}={}", archive.component, archive.version, archive.build);
}

std::string package_file_name(const Archive& archive) {
  return package_folder_name(archive) + "." + archive.format;
}

std::string package_folder_name(const Archive& archive) {
  return fmt::format("{}-{}-{}", archive.component, archive.version, archive.build);
}

}  // namespace cudaenv
