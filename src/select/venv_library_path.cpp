#include "cudaenv/select/environment.hpp"
#include "cudaenv/store/file_versions.hpp"
#include "cudaenv/store/venv.hpp"

namespace cudaenv {
namespace {

bool shadows(const std::string& ours, const Path& wheel) {
  return std::ranges::any_of(list_directory(wheel, "lib"), [&](const std::string& name) {
    return contains_text(name, ".so") && is_file(Path(ours) / name);
  });
}

/// A program from a newer nvcc may not start on an older libcudart, and wheels take a newer one.
bool is_older_runtime(const Path& folder, const Selection& selection) {
  const auto version =
      folder.filename() == "cuda_runtime" ? header_version(folder / "include") : std::nullopt;
  return version && selection.toolkit.install &&
         *version < selection.toolkit.install->name.version.series();
}

}  // namespace

Environment environment_with_venv(const Selection& selection, const Situation& situation) {
  Environment environment = environment_for(selection, situation);
  auto& lists = environment.leading_entries;
  const auto venv = lists.contains("LD_LIBRARY_PATH") && !selection.insists_on_library_path
                        ? find_venv(situation)
                        : std::nullopt;
  if (!venv) {
    return environment;
  }
  Strings& ours = lists["LD_LIBRARY_PATH"];
  Strings shadowed;
  Strings shadowing;
  for (const Path& packages : venv->site_packages) {
    for (const Path& folder : wheel_folders(packages)) {
      const Path wheel = libraries_of_wheel(folder);
      const Strings culprits = filtered(ours, [&](auto& entry) { return shadows(entry, wheel); });
      if (!culprits.empty() && !is_older_runtime(folder, selection) &&
          !contains(wheel.native(), ':')) {
        shadowed.push_back(wheel);
        append(shadowing, culprits);
      }
    }
  }
  if (venv->is_active) {
    ours.insert(ours.begin(), shadowed.begin(), shadowed.end());
  } else if (!shadowing.empty()) {
    // A project's folder must never get on the loader's path unasked. The linker writes these into
    // each new program.
    lists["LD_RUN_PATH"] = ours;
    std::erase_if(ours, [&](const std::string& entry) { return contains(shadowing, entry); });
  }
  std::erase_if(lists, [](const auto& list) { return list.second.empty(); });
  return environment;
}

}  // namespace cudaenv
