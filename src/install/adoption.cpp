#include "cudaenv/install/adoption.hpp"

#include "cudaenv/install/library_files.hpp"
#include "cudaenv/install/tree_shape.hpp"
#include "cudaenv/store/file_versions.hpp"

namespace cudaenv {
namespace {

void link_to(const Path& original, const Path& link) {
  if (!is_present(link) && fs::exists(original)) {
    make_directories(link.parent_path());
    make_link(original, link);
  }
}

/// `kind` is "bin", "include" or "lib", as in the patterns of data/components.txt.
void link_toolkit_files(const std::vector<ToolkitFolder>& folders, const std::string& kind,
                        const Path& into) {
  for (const ToolkitFolder& folder : folders) {
    for (const std::string& name : list_directory(folder.path)) {
      const bool is_cuda = !folder.shared || owner_of(kind + "/" + name) != nullptr;
      // The tree gets pkg-config files of its own, and the others are links back to the folder.
      if (is_cuda && library_owning(name) == nullptr && name != "pkgconfig" && name != "include" &&
          name != "lib64") {
        link_to(folder.path / name, into / name);
      }
    }
    if (folder.shared && kind == "lib") {
      link_to(folder.path / "stubs", into / "stubs");
    }
  }
}

void link_other_folders(const ForeignToolkit& toolkit, const Path& tree) {
  if (toolkit.packager == Packager::debian) {
    link_to(toolkit.home.path / k_debian_home / "bin/cicc", tree / "nvvm/bin/cicc");
    link_to(toolkit.home.path / k_debian_home / "libdevice", tree / "nvvm/libdevice");
  } else {
    link_to(toolkit.home.path / "nvvm", tree / "nvvm");
  }
  static const Strings k_own{"bin", "include", "lib", "lib64", "targets", "pkgconfig"};
  for (const std::string& name :
       toolkit.home.shared ? Strings() : list_directory(toolkit.home.path)) {
    if (is_folder(toolkit.home.path / name) && !name.starts_with('.') &&
        !name.starts_with("activate") && !contains(k_own, name)) {
      link_to(toolkit.home.path / name, tree / name);
    }
  }
}

void link_toolkit(const ForeignToolkit& toolkit, const Path& tree, const Platform& platform) {
  const Path target = tree / "targets" / platform.target;
  if (toolkit.packager == Packager::debian) {
    write_debian_profile(tree);
  } else if (const auto profile = read_file(toolkit.home.path / "bin/nvcc.profile");
             profile && toolkit.packager == Packager::conda) {
    make_directories(tree / "bin");
    replace_file(tree / "bin/nvcc.profile", unpatch_nvcc_profile(*profile));
  }
  link_toolkit_files(toolkit.programs, "bin", tree / "bin");
  link_toolkit_files(toolkit.headers, "include", target / "include");
  link_toolkit_files(toolkit.libraries, "lib", target / "lib");
  link_other_folders(toolkit, tree);
  add_plain_names(tree, Path("targets") / platform.target / "lib");
}

void link_library_files(const std::vector<ToolkitFolder>& folders, const Package& library,
                        const Path& into) {
  for (const ToolkitFolder& folder : folders) {
    for (const std::string& name : list_directory(folder.path)) {
      if (library_owning(name) == &library || name == library.file_stem()) {
        link_to(folder.path / name, into / name);
      }
    }
  }
}

/// The folder holds one library and nothing else, so all of it is taken.
void link_wheel(const Path& folder, const Path& tree) {
  for (const auto& [from, to] : {std::pair(folder / "include", "include"),
                                 {libraries_of_wheel(folder), "lib"},
                                 {folder / "bin", "bin"}}) {
    for (const std::string& name : list_directory(from)) {
      if (!name.starts_with("__")) {
        link_to(from / name, tree / to / name);
      }
    }
  }
}

}  // namespace

std::vector<LocalPlan> plan_wheel_adoption(const Venv& venv, const Path& scratch) {
  std::vector<LocalPlan> plans;
  const Path& packages = venv.site_packages.front();
  for (const Package& library : library_packages()) {
    const Path tree = scratch / ("wheel-" + library.name);
    for (const Path& folder : wheel_folders(packages)) {
      const auto is_its = [&](const std::string& name) { return library_owning(name) == &library; };
      if (matches_glob(folder.filename().string(), "cu[0-9]*")) {
        link_library_files({{folder / "include"}}, library, tree / "include");
        link_library_files({{folder / "lib"}}, library, tree / "lib");
      } else if (std::ranges::any_of(list_directory(libraries_of_wheel(folder)), is_its)) {
        link_wheel(folder, tree);
      }
    }
    const auto wheel = has_shared_library(tree) ? find_wheel(library, packages) : std::nullopt;
    const Version version =
        wheel ? library_header_version(library, tree / "include").value_or(wheel->version)
              : Version();
    if (!version.empty()) {
      const InstallName name{version, served_toolkits(library, version, wheel->cuda),
                             Provenance::linked};
      plans.push_back({{&library, name, name.origin().name}, tree});
      plans.back().plan.adopted_from = venv.prefix;
    }
  }
  return plans;
}

std::vector<LocalPlan> plan_adoption(const ForeignToolkit& toolkit, const Version& release,
                                     const Path& scratch, const Platform& platform) {
  std::vector<LocalPlan> plans;
  const auto add = [&](const Package& package, const InstallName& name) {
    plans.push_back({{&package, name, name.origin().name}, scratch / package.name});
    plans.back().plan.adopted_from = toolkit.home.path;
  };
  add(toolkit_package(), {release, {}, Provenance::linked});
  if (const Path file = plans.front().tree / k_original_file; platform.is_windows()) {
    make_directories(file.parent_path());
    write_file(file, fmt::format("schema 1\n{}\n", toolkit.home.path.string()));
    return plans;
  }
  link_toolkit(toolkit, plans.front().tree, platform);
  for (const Package& library : library_packages()) {
    const Path tree = scratch / library.name;
    link_library_files(toolkit.headers, library, tree / "include");
    link_library_files(toolkit.libraries, library, tree / "lib");
    if (has_shared_library(tree)) {
      const Version suffix = newest_library_version(tree / "lib", "lib" + library.file_stem());
      const Version version =
          library_header_version(library, tree / "include").value_or(suffix.first(3));
      if (!version.empty()) {
        add(library, {version, served_toolkits(library, version, release), Provenance::linked});
      }
    }
  }
  return plans;
}

}  // namespace cudaenv
