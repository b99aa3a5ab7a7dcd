#include "cudaenv/diagnose/checks.hpp"

namespace cudaenv {
namespace {

/// The first path that a file assigns to one of `keys` and that lies outside the toolkit.
std::optional<std::string> foreign_path(const Path& file, const Strings& keys,
                                        const DoctorInput& input) {
  for (const std::string& line : split(is_file(file) ? read_file(file).value_or("") : "", '\n')) {
    const std::string key(trim(line.substr(0, line.find_first_of(":?="))));
    std::string value(trim(line.substr(line.find('=') + 1)));
    if (contains(keys, key) && Path(value).is_absolute() && !lies_in(value, input.toolkit) &&
        !lies_in(value, input.situation.root.shims_for_path())) {
      return value;
    }
  }
  return std::nullopt;
}

/// The working folder and the project's, each with the folders right below it and below `build`.
std::vector<Path> build_folders(const DoctorInput& input) {
  std::vector<Path> tops{input.situation.directory};
  if (input.selection.project) {
    add_unique(tops, input.selection.project->file.parent_path());
  }
  std::vector<Path> folders = tops;
  for (const Path& top : tops) {
    for (const Path& parent : {top, top / "build"}) {
      for (const std::string& name : list_directory(parent)) {
        folders.push_back(parent / name);
      }
    }
  }
  std::ranges::sort(folders);
  folders.erase(std::ranges::unique(folders).begin(), folders.end());
  return folders;
}

/// With no such library selected, the system's is right unless another toolkit comes with it.
bool is_foreign(const Path& path, const Install* selected, const DoctorInput& input) {
  if (selected != nullptr) {
    return !lies_in(path, selected->prefix);
  }
  const Path top = (is_folder(path) ? path : path.parent_path()).parent_path();
  return !lies_in(path, input.toolkit) &&
         (is_file(top / "include/cuda.h") || is_folder(top / ".cudaenv"));
}

void check_cached_libraries(const Path& folder, const DoctorInput& input, Findings& findings) {
  const Path file = folder / "CMakeCache.txt";
  const Strings lines = split(is_file(file) ? read_file(file).value_or("") : "", '\n');
  for (const Package& library : library_packages()) {
    const Install* selected = input.selection.install_of(library);
    const std::string* line = find_first(lines, [&](const std::string& each) {
      const std::string key = lowercase(each.substr(0, each.find(':')));
      const Path value = trim(each.substr(each.find('=') + 1));
      return library.kind == Kind::library &&
             (contains_text(key, library.name) || contains_text(key, library.file_stem())) &&
             contains_text(each, "PATH=/") && !lies_in(value, folder) &&
             is_foreign(value, selected, input);
    });
    if (line != nullptr) {
      findings.push_back(
          {"build-cmake-library", Verdict::limited,
           fmt::format("{} takes {} from {}, {}", file.string(), library.title,
                       trim(line->substr(line->find('=') + 1)),
                       selected != nullptr ? "not from " + selected->title()
                                           : "which belongs to another toolkit"),
           (selected != nullptr
                ? ""
                : fmt::format("install and select one (`cudaenv install {} latest`), then ",
                              library.name)) +
               fmt::format("reconfigure from scratch: `cmake --fresh {}`, or delete that folder",
                           printable(folder.string()))});
    }
  }
}

}  // namespace

Findings check_build_files(const DoctorInput& input) {
  Findings findings;
  if (input.toolkit.empty()) {
    return findings;
  }
  const auto check = [&](const char* code, const Path& file, const Strings& keys,
                         const std::string& hint) {
    if (const auto path = foreign_path(file, keys, input)) {
      findings.push_back({code, Verdict::limited,
                          fmt::format("{} names {}, but the toolkit in use is {}", file.string(),
                                      *path, describe_toolkit(input.toolkit)),
                          hint});
    }
  };
  for (const Path& folder : build_folders(input)) {
    check("build-cmake-cache", folder / "CMakeCache.txt",
          {"CMAKE_CUDA_COMPILER", "CUDAToolkit_BIN_DIR", "CUDA_TOOLKIT_ROOT_DIR", "CUDA_CUDART",
           "CUDA_cudart_LIBRARY"},
          fmt::format("reconfigure from scratch: `cmake --fresh {}`, or delete that folder",
                      printable(folder.string())));
    check_cached_libraries(folder, input, findings);
  }
  check("build-caffe-config", input.situation.directory / "Makefile.config", {"CUDA_DIR"},
        "write `CUDA_DIR := $(CUDA_HOME)` there");
  check("build-theano-config",
        Path(value_of(input.situation.variables, k_home_variable)) / ".theanorc",
        {"root", "cuda.root"}, "remove that line; Theano then follows CUDA_PATH");
  return findings;
}

}  // namespace cudaenv
