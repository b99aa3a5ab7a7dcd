#include "cudaenv/store/windows_folders.hpp"

namespace cudaenv {

std::vector<Path> dll_folders(const Path& prefix) {
  std::vector<Path> folders;
  for (const char* name : {"compute-sanitizer", "lib", "bin/x64", "bin"}) {
    if (std::ranges::any_of(list_directory(prefix / name), [](const std::string& file) {
          return matches_any(file, {"*.dll", "*.exe"});
        })) {
      folders.push_back(prefix / name);
    }
  }
  return folders;
}

Path find_dll(const Path& prefix, const std::string& stem) {
  for (const Path& folder : dll_folders(prefix)) {
    for (const std::string& name : list_directory(folder, stem)) {
      if (matches_any(name.substr(stem.size()), {".dll", "64*.dll", "_[0-9]*.dll"})) {
        return folder / name;
      }
    }
  }
  return {};
}

Path link_folder(const Path& prefix) {
  return prefix / (is_folder(prefix / "lib/x64") ? "lib/x64" : "lib");
}

}  // namespace cudaenv
