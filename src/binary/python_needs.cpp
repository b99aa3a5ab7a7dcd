#include "cudaenv/binary/site_scan.hpp"
#include "cudaenv/model/library_name.hpp"
#include "cudaenv/model/python_packages.hpp"

namespace cudaenv {
namespace {

/// "ctranslate2" for a file in ctranslate2.libs too.
std::string package_of(const std::string& path) { return path.substr(0, path.find_first_of("/.")); }

/// cuDNN's main library is small, so wheels bundle it without the parts that it opens.
FileNeeds needs_of_bundled_cudnn(const std::string& path, const Strings& bundled) {
  const std::string name = Path(path).filename();
  const std::uint32_t major = version_after(name, ".so.", 1).value_or(Version()).part(0);
  if (!name.starts_with("libcudnn-") || major < 8 ||
      std::ranges::any_of(bundled, [](auto& each) { return each.starts_with("libcudnn_"); })) {
    return {};
  }
  return {.opened = {fmt::format("libcudnn_ops{}.so.{}", major == 8 ? "_infer" : "", major)}};
}

void add_needs_of_site(LibraryNeeds& needs, const Path& site, const std::vector<Path>& inherited,
                       const Python& python, const Situation& situation) {
  const SiteScan scan = scan_site(site, situation);
  std::map<std::string, Strings> bundled;
  for (const auto& [path, file] : scan) {
    bundled[package_of(path)].push_back(Path(path).filename());
  }
  for (auto [path, file] : scan) {
    const std::string package = package_of(path);
    const PythonModule* module = module_in(package);
    const Strings& own = bundled[package];
    const auto is_bundled = [&](const std::string& name) {
      return contains(own, name) || std::ranges::any_of(own, [&](const std::string& each) {
               return each.starts_with(name.substr(0, name.find('.')) + "-");
             });
    };
    std::erase_if(file.linkage.needed, is_bundled);
    std::erase_if(file.opened, is_bundled);
    const bool is_optional = module != nullptr && matches_any(path, module->optional_files);
    // conda links files into a package that are laid out for another folder.
    SearchPaths paths = search_paths_of(site / path, file.linkage, inherited);
    if (is_link(site / path)) {
      append(paths.rpath, search_paths_of(real_path(site / path), file.linkage).rpath);
    }
    add_needs(needs, file.empty() ? needs_of_bundled_cudnn(path, own) : file,
              {.name = "",
               .kind = is_optional ? NeedKind::optional : NeedKind::linked,
               .user = printable(package),
               .file = site / path,
               .paths = paths,
               .is_pythons = true,
               .origin = python.origin()});
  }
}

}  // namespace

LibraryNeeds needs_of_python(const Python& python, const Situation& situation) {
  std::vector<Path> inherited;
  look_into_elf(python.interpreter, [&](const Elf& elf) {
    inherited = search_paths_of(python.interpreter, linkage_of(elf)).rpath;
  });
  LibraryNeeds needs;
  for (const Path& site : filtered(python.sites, is_folder)) {
    add_needs_of_site(needs, site, inherited, python, situation);
  }
  for (const PythonModule& module :
       filtered(known_modules(), std::mem_fn(&PythonModule::misses_wheels))) {
    const Path folder = python.find(module.folders.front());
    for (const auto& [name, file] :
         folder.empty() ? std::map<std::string, Path>() : wheel_libraries(python)) {
      add_needs(needs, {.opened = {name}},
                {.name = "",
                 .kind = NeedKind::optional,
                 .user = module.folders.front(),
                 .file = folder,
                 .is_pythons = true,
                 .origin = python.origin()});
    }
  }
  return needs;
}

}  // namespace cudaenv
