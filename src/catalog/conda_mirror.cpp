// The conda channel that `cudaenv mirror` makes.

#include <nlohmann/json.hpp>

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/catalog/conda_source.hpp"
#include "cudaenv/net/sha256.hpp"

namespace cudaenv {
namespace {

using Json = nlohmann::json;

/// The mirror holds only what cudaenv unpacks, so its index must ask for nothing else.
Json dependencies_within(const Json& record, const std::vector<Archive>& held) {
  Json kept = Json::array();
  for (const std::string& dependency : record.value("depends", Strings())) {
    const std::string name = dependency.substr(0, dependency.find(' '));
    if (name == "cuda-version" || name == "cudatoolkit") {
      kept.push_back("cuda-version" + dependency.substr(name.size()));
    } else if (name.starts_with("__") || contains(held, name, &Archive::component)) {
      kept.push_back(dependency);
    }
  }
  return kept;
}

/// cuda-version only ties a series together, and is never fetched.
Json series_markers() {
  Json markers = Json::object();
  for (int major = 9; major < 20; ++major) {
    for (int minor = 0; minor < 10; ++minor) {
      const std::string version = fmt::format("{}.{}", major, minor);
      markers[fmt::format("cuda-version-{}-0.conda", version)] = {
          {"name", "cuda-version"}, {"version", version},       {"build", "0"},
          {"build_number", 0},      {"depends", Json::array()}, {"subdir", "noarch"}};
    }
  }
  return markers;
}

/// A new index would hide the packages that are there, unless they are all being added again.
Json read_index(const Path& folder, const Plan& plan) {
  const Path file = folder / "repodata.json";
  Json index = Json::parse(read_file(file).value_or(""), nullptr, false);
  const auto has_table = [&](const char* key) { return index.value(key, Json()).is_object(); };
  if (index.is_object() && has_table("packages") && has_table("packages.conda")) {
    return index;
  }
  const Strings others = filtered(list_directory(folder), [&](const std::string& name) {
    return matches_any(name, {"*.conda", "*.tar.bz2"}) &&
           !contains(plan.archives, name, package_file_name);
  });
  if (!others.empty()) {
    throw Error(k_bad_file, "{} is missing or damaged, and a new one would lack {}{}",
                file.string(), others.front(),
                others.size() > 1 ? fmt::format(" and {} more", others.size() - 1) : "")
        .with_hint("restore it; or move {} away, and mirror those packages again",
                   folder.parent_path().string());
  }
  const std::string subdir = folder.filename();
  return {{"info", {{"subdir", subdir}, {"schema", 1}}},
          {"packages", Json::object()},
          {"packages.conda", subdir == "noarch" ? series_markers() : Json::object()}};
}

void copy_checked(const Path& file, const Path& target, const Archive& archive) {
  const Path partial = target.parent_path() / ("." + target.filename().string() + ".part");
  make_directories(target.parent_path());
  File copy(partial, File::Use::replace);
  File(file).pour([&](std::string_view block) { copy.write(block); });
  copy.close();
  if (!archive.accepts(sha256_of_file(partial))) {
    fs::remove(partial);
    throw Error(k_wrong_hash, "{} has the wrong sha256", file.string())
        .with_hint("remove it, and run this again");
  }
  sync_file(partial);
  move_path(partial, target);
}

}  // namespace

bool CondaSource::is_on_mirror() {
  if (!m_is_on_mirror) {
    m_is_on_mirror = !m_mirror_channel.empty() && unless_failing([&] {
      return m_network->fetch_text(m_mirror_channel.below("noarch/repodata.json"))
          .value_or("")
          .starts_with('{');
    });
  }
  return *m_is_on_mirror;
}

std::size_t CondaSource::copy_to_mirror(const Plan& plan, const Path& folder) {
  const FileLock lock(m_micromamba.lock_file(), "downloading from conda-forge", *m_reporter);
  const Path channel = folder / k_conda_channel;
  std::map<std::string, Json> indexes;
  for (const std::string& subdir : {std::string("noarch"), std::string(m_platform.conda_subdir)}) {
    indexes[subdir] = read_index(channel / subdir, plan);
  }
  std::size_t added = 0;
  for (const auto& [archive, file, unpacked] : m_micromamba.fetch_files(plan.archives)) {
    Json record = Json::parse(read_file(unpacked / "info/repodata_record.json").value_or("{}"));
    const std::string subdir =
        record.value("subdir", "noarch") == "noarch" ? "noarch" : m_platform.conda_subdir;
    const Path target = channel / subdir / file.filename();
    if (!is_file(target) || !archive.accepts(sha256_of_file(target))) {
      copy_checked(file, target, archive);
      ++added;
    }
    record["depends"] = dependencies_within(record, plan.archives);
    for (const char* key : {"url", "channel", "fn", "constrains"}) {
      record.erase(key);
    }
    indexes[subdir][file.extension() == ".conda" ? "packages.conda" : "packages"]
           [file.filename().string()] = record;
  }
  m_micromamba.discard_packages();
  // The indexes go last, so that a package is offered only once it is there.
  for (const auto& [subdir, index] : indexes) {
    make_directories(channel / subdir);
    replace_file(channel / subdir / "repodata.json", index.dump(1) + "\n");
  }
  return added;
}

}  // namespace cudaenv
