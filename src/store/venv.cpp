#include "cudaenv/store/venv.hpp"

namespace cudaenv {
namespace {

std::optional<Venv> active(const char* variable, const Variables& variables) {
  const std::string prefix = value_of(variables, variable);
  auto venv = prefix.empty() ? std::nullopt : venv_at(prefix);
  if (venv) {
    venv->is_active = true;
  }
  return venv;
}

std::optional<Venv> venv_in(const Path& folder) {
  auto venv = venv_at(folder / ".venv");
  return venv ? venv : venv_at(folder / "venv");
}

}  // namespace

std::optional<Venv> venv_at(const Path& prefix) {
  Venv venv{prefix};
  if (!k_own_system.is_posix && is_folder(prefix / "Lib/site-packages")) {
    venv.site_packages = {prefix / "Lib/site-packages"};
  }
  for (const std::string& name : list_directory(prefix / "lib", "python")) {
    if (const Path folder = prefix / "lib" / name;
        is_real_folder(folder) && is_folder(folder / "site-packages")) {
      venv.site_packages.push_back(folder / "site-packages");
    }
  }
  return venv.site_packages.empty() ? std::nullopt : std::optional(venv);
}

std::optional<Venv> projects_venv(const Path& directory) {
  if (auto own = directory.is_absolute() ? venv_in(directory) : std::nullopt) {
    return own;
  }
  for (Path folder = directory; folder.is_absolute() && folder != folder.root_path();
       folder = folder.parent_path()) {
    if (is_present(folder / ".git") || is_present(folder / ".cuda-version")) {
      return folder == directory ? std::nullopt : venv_in(folder);
    }
  }
  return std::nullopt;
}

std::optional<Venv> find_venv(const Situation& situation) {
  auto venv = active("VIRTUAL_ENV", situation.variables);
  // conda's base environment is active in every shell, and says nothing of the project.
  const bool names_conda =
      !contains(Strings{"", "base"}, value_of(situation.variables, "CONDA_DEFAULT_ENV"));
  venv = venv || names_conda ? venv : projects_venv(situation.directory);
  return venv ? venv : active("CONDA_PREFIX", situation.variables);
}

std::vector<Path> site_packages(const Situation& situation) {
  return find_venv(situation).value_or(Venv()).site_packages;
}

std::vector<Path> wheel_folders(const Path& site_packages) {
  std::vector<Path> folders = collect(list_directory(site_packages / "nvidia"),
                                      [&](auto& name) { return site_packages / "nvidia" / name; });
  for (const char* name : k_wheel_folders) {
    folders.push_back(site_packages / name);
  }
  return filtered(folders, [](const Path& folder) {
    return is_folder(folder) && folder.filename() != "__pycache__";
  });
}

std::optional<InstallName> find_wheel(const Package& library, const Path& site_packages) {
  for (const std::string& entry : list_directory(site_packages)) {
    const std::string name = lowercase(entry);
    const auto cuda = version_after(name, "_cu", 1);
    if (name.ends_with(".dist-info") && cuda &&
        (contains_text(name, library.name + "_cu") ||
         contains_text(name, library.file_stem() + "_cu"))) {
      return InstallName{version_after(name, "-").value_or(Version()).first(3), *cuda};
    }
  }
  return std::nullopt;
}

std::optional<Version> version_of_wheel_with(const Package& library, const Path& file) {
  const std::size_t at = file.native().rfind("/site-packages/");
  const auto wheel = at == std::string::npos
                         ? std::nullopt
                         : find_wheel(library, file.native().substr(0, at) + "/site-packages");
  return wheel ? std::optional(wheel->version) : std::nullopt;
}

Path libraries_of_wheel(const Path& folder) {
  return is_folder(folder / "lib")     ? folder / "lib"
         : is_folder(folder / "lib64") ? folder / "lib64"
                                       : folder;
}

}  // namespace cudaenv
