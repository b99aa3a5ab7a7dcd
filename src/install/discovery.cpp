#include "cudaenv/install/discovery.hpp"

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/install/layouts.hpp"
#include "cudaenv/install/toolkit_version.hpp"
#include "cudaenv/store/file_versions.hpp"

namespace cudaenv {
namespace {

bool holds_runtime(const ToolkitFolder& folder) {
  return std::ranges::any_of(list_directory(folder.path), [](const std::string& name) {
    return name.starts_with(k_own_system.cudart_file);
  });
}

/// usr/bin/nvcc is a script that calls the system's, so the real one goes first.
ForeignToolkit debian_toolkit(const Path& usr, const Platform& platform) {
  const std::string& triplet = platform.debian_triplet;
  return {{usr, true},
          {{usr / k_debian_home / "bin", true}, {usr / "bin", true}},
          {{usr / "include", true}, {usr / "include" / triplet, true}},
          {{usr / "lib" / triplet, true}},
          Packager::debian};
}

ForeignToolkit rooted_toolkit(const Path& root, const Platform& platform) {
  if (platform.is_windows()) {
    return {{root}, {{root / "bin"}}, {{root / "include"}}, {{root / "lib/x64"}}};
  }
  const bool conda = is_folder(root / "conda-meta");
  const Path target = root / "targets" / platform.target;
  ForeignToolkit toolkit{{root, conda},
                         {{root / "bin", conda}},
                         {{target / "include"}, {root / "include", conda}},
                         {{target / "lib"}, {root / "lib64", conda}},
                         conda ? Packager::conda : Packager::nvidia};
  // Where there is a lib64 too, lib is for 32-bit programs.
  if (conda || !is_folder(root / "lib64")) {
    toolkit.libraries.push_back({root / "lib", conda});
  }
  // The HPC SDK keeps the math libraries apart.
  const Path math = root.parent_path().parent_path() / "math_libs" / root.filename();
  if (is_folder(math)) {
    toolkit.headers.push_back({math / "include"});
    toolkit.libraries.push_back({math / "lib64"});
  }
  return toolkit;
}

/// The paths below `base` that fit one pattern for each level.
void expand(const Path& base, std::span<const std::string> patterns, std::vector<Path>& found) {
  if (patterns.empty()) {
    found.push_back(base);
    return;
  }
  if (!contains(patterns.front(), '*')) {
    expand(base / patterns.front(), patterns.subspan(1), found);
    return;
  }
  for (const std::string& name : list_directory(base)) {
    if (matches_glob(name, patterns.front())) {
      expand(base / name, patterns.subspan(1), found);
    }
  }
}

std::vector<Path> places_to_look(const Variables& variables) {
  std::vector<Path> places;
  for (const char* pattern : {"usr/local/cuda*", "opt/cuda*", "opt/nvidia/hpc_sdk/*/*/cuda/*",
                              "Developer/NVIDIA/CUDA-*", "usr/lib/nvidia-cuda-toolkit"}) {
    expand(system_root(variables), split(pattern, '/'), places);
  }
  if (!k_own_system.is_posix) {
    expand(windows_folder("ProgramFiles", "Program Files", variables),
           split("NVIDIA GPU Computing Toolkit/CUDA/v*", '/'), places);
    // NVIDIA's installer sets one for each release, wherever that went.
    for (const auto& [name, value] : variables) {
      places.emplace_back(name.starts_with("CUDA_PATH_V") ? value : "");
    }
  }
  for (const char* name : {"CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH"}) {
    places.emplace_back(value_of(variables, name));
  }
  append(places, programs_on_path("nvcc", variables));
  return places;
}

Version conda_package_version(const Path& prefix, const std::string& package) {
  return version_after(" " + join(list_directory(prefix / "conda-meta"), " "), " " + package + "-")
      .value_or(Version());
}

Version nvcc_build(const ForeignToolkit& toolkit, const Variables& variables) {
  const Path nvcc = toolkit.programs.front().path / Path(k_own_system.nvcc).filename();
  const Command question{{nvcc, "--version"}, variables, std::chrono::seconds(10)};
  const Outcome outcome = unless_failing([&] { return run_process(question); });
  return version_after(outcome.output, ", V").value_or(Version());
}

}  // namespace

std::optional<ForeignToolkit> examine_toolkit(const Path& path, const Variables& variables) {
  Path root = real_path(path);
  for (const char* inner : {"nvcc", "bin"}) {
    root = program_name(root) == inner ? root.parent_path() : root;
  }
  if (root.string().ends_with("/usr/lib/cuda") || root.string().ends_with(k_debian_home)) {
    root = root.parent_path().parent_path();
  }
  if (root.empty()) {
    return std::nullopt;
  }
  const Platform platform = detect_platform(variables);
  const auto usr = debian_usr(root);
  const ForeignToolkit toolkit =
      usr ? debian_toolkit(*usr, platform) : rooted_toolkit(root, platform);
  return std::ranges::any_of(toolkit.libraries, holds_runtime) ? std::optional(toolkit)
                                                               : std::nullopt;
}

std::vector<ForeignToolkit> discover_toolkits(const Variables& variables) {
  std::vector<ForeignToolkit> found;
  std::vector<Path> seen;
  for (const Path& place : places_to_look(variables)) {
    auto toolkit = examine_toolkit(place, variables);
    if (toolkit && !contains(seen, toolkit->home.path) &&
        !is_folder(toolkit->home.path / ".cudaenv")) {
      seen.push_back(toolkit->home.path);
      found.push_back(std::move(*toolkit));
    }
  }
  return found;
}

std::optional<Version> foreign_release(const ForeignToolkit& toolkit, const KnownReleases& known,
                                       const Variables& variables, bool ask_nvcc) {
  const ToolkitFolder* headers =
      find_first(toolkit.headers, [](auto& folder) { return is_file(folder.path / "cuda.h"); });
  VersionEvidence evidence{toolkit.home.path,
                           (headers != nullptr ? *headers : toolkit.headers.front()).path,
                           find_first(toolkit.libraries, holds_runtime)->path};
  if (toolkit.packager == Packager::conda) {
    // conda mixes the builds of several updates, so it has no release number.
    const Version version = std::max(conda_package_version(toolkit.home.path, "cudatoolkit"),
                                     conda_package_version(toolkit.home.path, "cuda-version"));
    if (!version.empty() &&
        version.starts_with(header_version(evidence.include).value_or(Version()))) {
      return version.first(version.part(0) < 11 ? 3 : 2);
    }
  }
  auto release = toolkit_release(evidence, known);
  if (ask_nvcc && release.value_or(Version()).size() < 3) {
    evidence.nvcc = nvcc_build(toolkit, variables);
    release = toolkit_release(evidence, known);
  }
  return release;
}

}  // namespace cudaenv
