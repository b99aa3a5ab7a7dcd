#include "cudaenv/select/environment.hpp"

#include "cudaenv/model/architectures.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/select/host_compiler.hpp"

namespace cudaenv {
namespace {

std::string inside(const Install& install, std::string_view folder) {
  std::string name = name_in(install.prefix.native(), folder);
  return k_own_system.is_posix ? std::move(name) : native_text(name);
}

void add_prefix_variables(Environment& environment, const Install& install) {
  for (const std::string& name : install.package->variables) {
    environment.values[name] = native_text(install.prefix);
  }
  for (const std::string& name : install.package->include_variables) {
    environment.values[name] = inside(install, "include");
  }
  for (const std::string& name : install.package->lib_variables) {
    environment.values[name] = inside(install, "lib");
  }
}

/// Only what is adopted from macOS has .dylib files, and their loader reads another variable.
void add_to_loader_path(Environment& environment, const Install& install, const std::string& stem) {
  const bool from_macos = install.name.origin().is_adopted &&
                          is_present(install.prefix / "lib" / ("lib" + stem + ".dylib"));
  environment.leading_entries[from_macos ? "DYLD_LIBRARY_PATH" : "LD_LIBRARY_PATH"].push_back(
      inside(install, "lib64"));
}

void add_library(Environment& environment, const Install& library) {
  add_to_loader_path(environment, library, library.package->file_stem());
  auto& lists = environment.leading_entries;
  lists["LIBRARY_PATH"].push_back(inside(library, "lib64"));
  lists["CPATH"].push_back(inside(library, "include"));
  lists["CMAKE_PREFIX_PATH"].push_back(library.prefix);
  lists["PKG_CONFIG_PATH"].push_back(inside(library, "lib/pkgconfig"));
  if (is_folder(inside(library, "bin"))) {
    lists["PATH"].push_back(inside(library, "bin"));
  }
}

void add_toolkit(Environment& environment, const Install& toolkit, const Situation& situation) {
  const Path& prefix = toolkit.prefix;
  const Path shims = situation.root.shims_for_path();
  // JAX prefers CUDA_ROOT to the compiler in its own wheels, so it is never introduced.
  environment.corrections["CUDA_ROOT"] = native_text(prefix);
  // Without a compiler, CMake is sent to the shim, which explains, and not to another toolkit.
  environment.values["CUDACXX"] =
      native_text(toolkit.is_runtime_only() ? shims / toolkit.nvcc().filename() : toolkit.nvcc());
  auto& lists = environment.leading_entries;
  if (k_own_system.uses_dlls) {
    add_windows_toolkit(environment, toolkit);
  } else {
    add_to_loader_path(environment, toolkit, "cudart");
    // The real folder, because the .pc files find the root by going up from themselves.
    lists["PKG_CONFIG_PATH"].push_back(inside(
        toolkit, "targets/" + detect_platform(situation.variables).target + "/lib/pkgconfig"));
  }
  append(lists["PATH"], Strings{inside(toolkit, "bin"), native_text(shims)});
}

void add_install(Environment& environment, const Install& install, const Situation& situation) {
  add_prefix_variables(environment, install);
  switch (install.package->kind) {
    case Kind::toolkit: add_toolkit(environment, install, situation); break;
    case Kind::library:
      (k_own_system.uses_dlls ? add_windows_library : add_library)(environment, install);
      break;
    case Kind::driver: add_to_loader_path(environment, install, "cuda"); break;
    case Kind::compiler: add_gcc(environment, install.prefix / "bin/g++", situation); break;
    case Kind::tool: environment.leading_entries["PATH"].push_back(install.prefix / "bin"); break;
  }
}

}  // namespace

Environment environment_for(const Selection& selection, const Situation& situation) {
  Environment environment = selection.toolkit.problem ? shims_only(situation.root) : Environment();
  for (const Choice& library : selection.libraries) {
    if (library.install) {
      add_install(environment, *library.install, situation);
    }
  }
  if (selection.toolkit.install) {
    if (environment.leading_entries.contains(k_own_system.header_path)) {
      open_toolkit_to_libraries(environment, *selection.toolkit.install);
    }
    add_install(environment, *selection.toolkit.install, situation);
    add_toolchain(environment, selection, situation);
    if (!environment.ccbin.empty()) {
      environment.values[k_shim_variable] = to_string(selection.exact_specs());
    }
  }
  add_unless_set(environment, architecture_variables(selection.architectures), situation);
  if (!selection.library_path) {
    environment.leading_entries.erase("LD_LIBRARY_PATH");
    environment.leading_entries.erase("DYLD_LIBRARY_PATH");
  }
  return environment;
}

Strings add_unless_set(Environment& environment, const Variables& values,
                       const Situation& situation) {
  const Variables users = values.empty() ? Variables() : deactivate(situation.variables);
  Strings added;
  for (const auto& [name, value] : values) {
    if (value_of(users, name).empty() && environment.values.emplace(name, value).second) {
      added.push_back(name);
    }
  }
  return added;
}

void open_toolkit_to_libraries(Environment& environment, const Install& toolkit) {
  add_unique(environment.leading_entries[k_own_system.header_path],
             native_text(toolkit.prefix / "include"));
  add_unique(environment.leading_entries[k_own_system.link_path],
             native_text(toolkit.prefix / k_own_system.link_folder));
}

Environment environment_of(const Install& install, const Situation& situation) {
  Environment environment;
  add_install(environment, install, situation);
  return environment;
}

Environment shims_only(const Root& root) {
  Environment environment;
  environment.leading_entries["PATH"] = {native_text(root.shims_for_path())};
  return environment;
}

}  // namespace cudaenv
