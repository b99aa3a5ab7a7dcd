#include "cudaenv/install/library_files.hpp"

#include "cudaenv/install/standard_tree.hpp"
#include "cudaenv/store/file_versions.hpp"

namespace cudaenv {
namespace {

bool is_header(const std::string& name) { return name.ends_with(".h") || name.ends_with(".hpp"); }

bool is_library(const std::string& name) {
  return name.starts_with("lib") &&
         (matches_glob(name, "*.so") || matches_glob(name, "*.so.[0-9]*") || name.ends_with(".a") ||
          name.ends_with(".dylib"));
}

/// `cudnn_v7.h` gives `cudnn.h`, and `libcudnn_static_v7.a` gives `libcudnn_static.a`.
std::optional<std::string> without_major_suffix(const std::string& name) {
  const std::string stem = Path(name).stem();
  const std::size_t mark = stem.rfind("_v");
  if (mark == std::string::npos || !parse_number(stem.substr(mark + 2))) {
    return std::nullopt;
  }
  return stem.substr(0, mark) + Path(name).extension().string();
}

Placement place_header(const Path& path, const Package& library) {
  // A folder that is named after the library stays: include/cutensor/types.h.
  const std::string folder = path.parent_path().filename();
  if (folder.starts_with(library.file_stem) &&
      path.parent_path().parent_path().filename() == "include") {
    return fmt::format("include/{}/{}", folder, path.filename().string());
  }
  const bool is_own =
      library_owning(path.filename()) == &library && !contains_text(path.string(), "samples");
  return is_own ? Placement("include/" + path.filename().string()) : std::nullopt;
}

}  // namespace

const Package* library_owning(const std::string& file_name) {
  return find_first(all_packages(), [&](const Package& package) {
    return !package.file_stem.empty() &&
           ((is_header(file_name) && file_name.starts_with(package.file_stem)) ||
            (is_library(file_name) && file_name.starts_with("lib" + package.file_stem)));
  });
}

Layout library_layout(const Package& library, const Version& cuda) {
  return [&library, cuda](const std::string& member) -> Placement {
    const Path path(member);
    const std::string name = path.filename();
    if (contains(library.driver_folders, path.parent_path().filename()) && is_library(name)) {
      return "lib/" + name;
    }
    if (is_header(name)) {
      return place_header(path, library);
    }
    if (library_owning(name) == &library) {
      const bool by_cuda = path.parent_path().parent_path().filename() == "lib";
      const auto built_for =
          by_cuda ? Version::parse(path.parent_path().filename().string()) : std::nullopt;
      return built_for.value_or(cuda) == cuda ? Placement("lib/" + name) : std::nullopt;
    }
    const bool is_licence = is_licence_name(name) || name == "copyright";
    return is_licence && !member.starts_with("info/recipe/")
               ? Placement(licence_path(library.name, name))
               : std::nullopt;
  };
}

void complete_library(const Path& tree) {
  for (const Path folder : {"include", "lib"}) {
    make_directories(tree / folder);
    for (const std::string& name : list_directory(tree / folder)) {
      if (const auto plain = without_major_suffix(name)) {
        link_within(tree, folder / *plain, folder / name);
      }
      if (const std::size_t mark = name.find(".so."); mark != std::string::npos) {
        link_within(tree, folder / name.substr(0, mark + 3), folder / name);
      }
    }
  }
  link_within(tree, "lib64", "lib");
}

bool has_shared_library(const Path& tree) {
  return std::ranges::any_of(list_directory(tree / "lib"), [&](const std::string& name) {
    return !name.ends_with(".a") && is_file(tree / "lib" / name);
  });
}

std::optional<Version> library_header_version(const Package& library,
                                              const Path& include_directory) {
  std::string headers;
  for (const std::string& name : list_directory(include_directory)) {
    if (library_owning(name) == &library) {
      headers += read_file(include_directory / name).value_or("") + "\n";
    }
  }
  Strings numbers;
  for (const std::string& macro : library.version_macros) {
    if (const auto number = defined_number(headers, macro)) {
      numbers.push_back(std::to_string(*number));
    }
  }
  if (numbers.size() == library.version_macros.size()) {
    return Version::parse(join(numbers, "."));
  }
  const auto packed = defined_number(headers, library.version_number);
  if (!packed) {
    return std::nullopt;
  }
  return Version::parse(
      fmt::format("{}.{}.{}", *packed / 1000, *packed % 1000 / 100, *packed % 100));
}

Version served_toolkits(const Package& library, const Version& version, const Version& cuda) {
  if (cuda == Version("10")) {
    return Version("10.2");
  }
  const bool whole_major = cuda.part(0) >= 11 && version >= library.one_series_before;
  return cuda.first(whole_major ? 1 : 2);
}

}  // namespace cudaenv
