#include "cudaenv/manage/share/modulefiles.hpp"

#include "cudaenv/store/compilers.hpp"
#include "cudaenv/store/project_records.hpp"

namespace cudaenv {
namespace {

/// Hidden, so that a library's module shows only once its toolkit's is loaded.
constexpr const char* k_library_folder = ".for-cuda";

Environment module_environment(const Install& install, Situation situation) {
  // A module serves users whose variables are not these.
  situation.variables.erase("CC");
  situation.variables.erase("CXX");
  Environment environment = environment_of(install, situation);
  environment.values[install.package->selector_variable()] = install.name.str();
  return environment;
}

std::map<Path, std::string> modulefiles_for(const Path& folder, ModuleFormat format,
                                            const Situation& situation) {
  const std::string ending = format == ModuleFormat::lua ? ".lua" : "";
  const std::vector<Install> installs = situation.root.all_installs();
  const Path shim = situation.root.shims_for_path() / k_own_system.shim_binary;
  std::map<Path, std::string> files;
  for (const Install& toolkit : situation.root.installs(toolkit_package())) {
    const std::string module = "cuda/" + toolkit.name.str();
    const Path libraries = folder / k_library_folder / toolkit.name.str();
    Environment environment = module_environment(toolkit, situation);
    // Otherwise the cudaenv of whoever loads it would not find what it selects.
    environment.leading_entries["CUDAENV_SITE_ROOTS"] = {situation.root.path()};

    for (const Install& library : installs) {
      const bool fits =
          library.package == &gcc_package()
              ? is_admitted(library.name.version, read_compiler_limits(toolkit.prefix).gcc)
              : library.name.serves(toolkit.name.version);
      if (library.package != toolkit.package && fits) {
        const InstallName name{library.name.version, {}, library.name.provenance};
        Environment own = module_environment(library, situation);
        if (library.package->kind == Kind::library) {
          open_toolkit_to_libraries(own, toolkit);
        }
        files.try_emplace(libraries / library.package->name / (name.str() + ending),
                          render_modulefile(library, own, module, shim, format));
        environment.leading_entries["MODULEPATH"] = {libraries};
      }
    }
    files[folder / (module + ending)] = render_modulefile(toolkit, environment, "", shim, format);
  }
  return files;
}

bool is_ours(const Path& file) {
  return is_file(file) && contains_text(read_file(file, 200).value_or(""), k_module_mark);
}

/// The strings of a modulefile in either format, without their quotes and escapes.
Strings quoted_strings(std::string_view text) {
  Strings strings;
  bool is_inside = false;
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    if (text[at] == '"') {
      is_inside = !is_inside;
      strings.resize(strings.size() + (is_inside ? 1 : 0));
    } else if (is_inside && text[at] == '\\') {
      strings.back() += text[++at] == 'r' ? '\r' : text[at];
    } else if (is_inside) {
      strings.back() += text[at];
    }
  }
  return strings;
}

/// Whether a module names no install or shims of this root, and its own install is still there.
bool serves_another_root(const Path& file, const Root& root) {
  const std::string package = "/versions/" + file.parent_path().filename().string() + "/";
  bool is_gone = false;
  for (const std::string& path : quoted_strings(read_file(file).value_or(""))) {
    const std::size_t end = path.rfind(path.ends_with("/shims") ? "/shims" : "/versions/");
    if (!path.starts_with('/') || end == std::string::npos) {
      continue;
    }
    std::error_code hidden;
    if (fs::equivalent(path.substr(0, end), root.path(), hidden)) {
      return false;
    }
    if (path.substr(end).starts_with(package)) {
      const Path prefix = path.substr(0, path.find('/', end + package.size()));
      is_gone = !fs::exists(prefix, hidden) && !hidden;
    }
  }
  return !is_gone;
}

void remove_stale(const Path& folder, const std::map<Path, std::string>& wanted, const Root& root) {
  for (const std::string& name : list_directory(folder)) {
    const Path path = folder / name;
    if (is_real_folder(path)) {
      remove_stale(path, wanted, root);
    } else if (!wanted.contains(path) && is_ours(path) && !serves_another_root(path, root)) {
      fs::remove(path);
    }
  }
}

}  // namespace

void write_modulefiles(const Path& folder, ModuleFormat format, const World& world) {
  if (!k_own_system.is_posix) {
    throw Error(k_unsupported, "modulefiles are for Lmod and Environment Modules on Linux")
        .with_hint("on Windows, use the activate.cmd or activate.ps1 that each install has");
  }
  if (folder.string().find_first_of(":\n") != std::string::npos) {
    throw Error(k_usage, "{} contains a colon or a line break, so it cannot go on MODULEPATH",
                excerpt(folder.string()))
        .with_hint("name another folder");
  }
  const auto files = modulefiles_for(folder, format, world);
  for (const auto& [file, text] : files) {
    if (is_present(file) && !is_ours(file)) {
      throw Error(k_refused, "{} was not written by cudaenv", file.string())
          .with_hint("move it away, or choose another folder; nothing was written");
    }
    if (is_present(file) && read_file(file) != text && serves_another_root(file, world.root)) {
      throw Error(k_refused, "{} was written for another CUDAENV_ROOT", file.string())
          .with_hint("remove it, or choose another folder; nothing was written");
    }
  }
  for (const auto& [file, text] : files) {
    make_directories(file.parent_path());
    replace_file(file, text);
  }
  remove_stale(folder / "cuda", files, world.root);
  remove_stale(folder / k_library_folder, files, world.root);
  if (files.empty()) {
    throw Error(k_not_installed, "no toolkit is installed, so there are no modules")
        .with_hint("install one, as in `cudaenv install 12.4`");
  }
  world.reporter.log_on_error([&] {
    if (is_folder(world.root.path())) {
      save_project_record(world.root, {.folder = real_path(folder / "cuda"), .has_modules = true});
    }
  });
  world.reporter.note(
      fmt::format("Wrote the modulefiles. To make them available, run `module use {}`.",
                  world.display(folder)));
}

}  // namespace cudaenv
