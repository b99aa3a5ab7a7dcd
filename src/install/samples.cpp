#include "cudaenv/install/samples.hpp"

#include <embedded/samples.hpp>

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/base/lines.hpp"
#include "cudaenv/install/layouts.hpp"
#include "cudaenv/net/network.hpp"
#include "cudaenv/net/url.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {
namespace {

Version version_of(const std::string& tag) {
  return leading_version(tag.starts_with('v') ? tag.substr(1) : tag);
}

/// The best first.
Strings tags_for(const Version& cuda) {
  Strings tags;
  Version newest;
  for (const Line& line : parse_lines(embedded::k_samples)) {
    for (const std::string& tag : line.key == "tags" ? line.values() : Strings()) {
      newest = version_of(tag).series();
      if (newest.part(0) == cuda.part(0) && newest <= cuda.series()) {
        tags = {tag};
      }
    }
  }
  for (std::uint32_t minor = 0; minor <= cuda.part(1); ++minor) {
    if (const Version later(fmt::format("{}.{}", cuda.part(0), minor)); later > newest) {
      tags.insert(tags.begin(), "v" + later.str());
    }
  }
  return tags;
}

/// Returns false if there is no such tag.
bool fetch_tag(const std::string& tag, const Path& folder, const Situation& situation,
               Reporter& reporter) {
  Url url = fmt::format("https://github.com/NVIDIA/cuda-samples/archive/refs/tags/{}.tar.gz", tag);
  if (const Url mirror = Settings(situation.root, situation.variables).mirror(); !mirror.empty()) {
    url = rebase_url(url, mirror);
  }
  const Network network(situation.variables, reporter);
  const ScratchDirectory staging(situation.root.work() / "samples.staging");
  try {
    const auto bytes = network.open(url);
    UnpackLimits limits;
    ArchiveReader reader(*bytes, limits);
    reporter.note(fmt::format("Fetching NVIDIA's samples, {}.", tag));
    TreeWriter writer(staging.path() / "tree");
    writer.add_all(reader, [](const std::string& path) { return Placement(Head(path).tail()); });
    writer.finish();
  } catch (const Error& error) {
    if (error.is(k_not_found)) {
      return false;
    }
    throw error.with_hint("`cudaenv verify` proves the toolkit without any download");
  }
  make_directories(folder.parent_path());
  move_path(staging.path() / "tree", folder);
  return true;
}

bool holds_a_sample(const Path& folder) {
  return !sample_sources(folder).empty() &&
         !contains_text(lowercase(folder.filename().string()), "common");
}

/// Those for Direct3D build only on Windows.
bool is_passed_over(const std::string& name) {
  return name.starts_with('.') || contains_text(name, "D3D") ||
         contains(Strings{"common", "python", "utils"}, lowercase(name));
}

void search(SampleSet& set, const Path& relative, int depth) {
  for (const std::string& name : list_directory(set.root / relative)) {
    const Path inner = relative / name;
    if (!is_real_folder(set.root / inner) || is_passed_over(name)) {
      continue;
    }
    if (holds_a_sample(set.root / inner)) {
      set.folders.try_emplace(name, inner);
    } else if (depth > 0) {
      search(set, inner, depth - 1);
    }
  }
}

}  // namespace

std::vector<Path> sample_sources(const Path& sample) {
  std::vector<Path> sources;
  for (const Path& folder : {sample, sample / "src"}) {
    for (const std::string& name : list_directory(folder)) {
      if (matches_any(name, {"*.cu", "*.cpp", "*.c", "*.ll"})) {
        sources.push_back(folder / name);
      }
    }
  }
  return sources;
}

SampleSet find_samples(const Path& root) {
  SampleSet set{root, {}};
  search(set, {}, 3);
  return set;
}

SampleSet SampleSet::obtain(const Install& toolkit, const Situation& situation,
                            Reporter& reporter) {
  if (SampleSet own = find_samples(toolkit.prefix / "samples"); !own.folders.empty()) {
    return own;
  }
  const Strings tags = tags_for(toolkit.name.version);
  // Named by series, so that a tag which does not exist is asked for only once.
  const Path folder = situation.root.cache() / "samples" / toolkit.name.version.series().str();
  const FileLock lock(situation.root.work() / "samples.lock");
  if (is_folder(folder) || std::ranges::any_of(tags, [&](const std::string& tag) {
        return fetch_tag(tag, folder, situation, reporter);
      })) {
    return find_samples(folder);
  }
  if (tags.empty()) {
    throw Error(k_not_installed, "{} was installed without its samples", toolkit.title())
        .with_hint("add them with `cudaenv install {} --with samples`", toolkit.name.version.str());
  }
  throw Error(k_not_found, "the samples' tag {} was not found", tags.back())
      .with_hint("a mirror has to have NVIDIA/cuda-samples/archive/refs/tags/{}.tar.gz",
                 tags.back());
}

Path SampleSet::require(const std::string& name, const Install& toolkit) const {
  if (const auto* known =
          find_by(folders, lowercase(name), [](auto& each) { return lowercase(each.first); })) {
    return known->second;
  }
  for (const Line& line : parse_lines(embedded::k_samples)) {
    const Strings words = line.values();
    if (line.key == "dropped" && lowercase(words[0]) == lowercase(name) &&
        toolkit.name.version >= Version(words[1])) {
      throw Error(k_not_offered, "NVIDIA dropped {} from the samples in CUDA {}", words[0],
                  words[1])
          .with_hint("{}", join({words.begin() + 2, words.end()}, " "));
    }
  }
  throw Error(k_not_offered, "the samples of {} have no {}", toolkit.title(), excerpt(name))
      .with_hint("releases add and drop samples; `cudaenv samples list` shows these");
}

std::vector<Path> SampleSet::common_folders() const {
  return filtered<Path>({"Common", "common", "cmake"},
                        [&](const Path& name) { return is_folder(root / name); });
}

}  // namespace cudaenv
