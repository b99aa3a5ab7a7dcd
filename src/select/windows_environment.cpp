#include "cudaenv/select/environment.hpp"
#include "cudaenv/store/windows_folders.hpp"

namespace cudaenv {

void add_windows_toolkit(Environment& environment, const Install& toolkit) {
  const Path& prefix = toolkit.prefix;
  const Version& version = toolkit.name.version;
  // Visual Studio's build rules read this one, and not CUDA_PATH.
  environment.values[fmt::format("CUDA_PATH_V{}_{}", version.part(0), version.part(1))] =
      native_text(prefix);
  // NVIDIA's project files take those rules from here, where it is set.
  if (const Path rules = prefix / "extras/visual_studio_integration/MSBuildExtensions";
      is_folder(rules)) {
    environment.values["CUDAPropsPath"] = native_text(rules);
  }
  for (const Path& folder : dll_folders(prefix)) {
    if (folder != prefix / "bin") {
      environment.leading_entries["PATH"].push_back(native_text(folder));
    }
  }
}

void add_windows_library(Environment& environment, const Install& library) {
  auto& lists = environment.leading_entries;
  append(lists["PATH"], collect(dll_folders(library.prefix), native_text));
  lists[k_own_system.header_path].push_back(native_text(library.prefix / "include"));
  lists[k_own_system.link_path].push_back(native_text(link_folder(library.prefix)));
  lists["CMAKE_PREFIX_PATH"].push_back(native_text(library.prefix));
}

}  // namespace cudaenv
