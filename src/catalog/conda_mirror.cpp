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

Json& index_of(std::map<std::string, Json>& indexes, const Path& channel,
               const std::string& subdir) {
  if (!indexes.contains(subdir)) {
    const Json earlier =
        Json::parse(read_file(channel / subdir / "repodata.json").value_or(""), nullptr, false);
    indexes[subdir] =
        earlier.is_object()
            ? earlier
            : Json{{"info", {{"subdir", subdir}, {"schema", 1}}},
                   {"packages", Json::object()},
                   {"packages.conda", subdir == "noarch" ? series_markers() : Json::object()}};
  }
  return indexes[subdir];
}

void copy_checked(const Path& file, const Path& target, const Archive& archive) {
  const Path partial = target.parent_path() / ("." + target.filename().string() + ".part");
  make_directories(target.parent_path());
  File copy(partial, File::Use::replace);
  File(file).pour([&](std::string_view block) { copy.write(block); });
  copy.close();
  if (!archive.accepts(sha256_of_file(partial))) {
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
      return m_network->fetch_text(m_mirror_channel + "/noarch/repodata.json")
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
  index_of(indexes, channel, "noarch");
  std::size_t added = 0;
  for (const auto& [archive, file, unpacked] : m_micromamba.fetch_files(plan.archives)) {
    Json record = Json::parse(read_file(unpacked / "info/repodata_record.json").value_or("{}"));
    const std::string subdir = record.value("subdir", "noarch");
    const Path target = channel / Path(subdir).filename() / file.filename();
    if (!is_file(target) || !archive.accepts(sha256_of_file(target))) {
      copy_checked(file, target, archive);
      ++added;
    }
    record["depends"] = dependencies_within(record, plan.archives);
    for (const char* key : {"url", "channel", "fn", "constrains"}) {
      record.erase(key);
    }
    index_of(indexes, channel, subdir)[file.extension() == ".conda" ? "packages.conda" : "packages"]
                                      [file.filename().string()] = record;
  }
  m_micromamba.discard_packages();
  // The indexes go last, so that a package is offered only once it is there.
  for (const auto& [subdir, index] : indexes) {
    make_directories(channel / Path(subdir).filename());
    replace_file(channel / Path(subdir).filename() / "repodata.json", index.dump(1) + "\n");
  }
  return added;
}

}  // namespace cudaenv
