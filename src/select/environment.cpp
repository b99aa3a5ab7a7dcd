#include "cudaenv/select/environment.hpp"

#include "cudaenv/select/activation.hpp"
#include "cudaenv/select/host_compiler.hpp"
#include "cudaenv/select/platform.hpp"

namespace cudaenv {
namespace {

void add_prefix_variables(Environment& environment, const Install& install) {
  for (const std::string& name : install.package->variables) {
    environment.values[name] = install.prefix;
  }
  for (const std::string& name : install.package->include_variables) {
    environment.values[name] = install.prefix / "include";
  }
}

/// Only a toolkit adopted from macOS has .dylib files, and their loader reads another variable.
const char* loader_variable(const Install& install) {
  const std::string stem = install.package->is_toolkit() ? "cudart" : install.package->file_stem;
  const bool from_macos = install.name.provenance == Provenance::linked &&
                          is_present(install.prefix / "lib" / ("lib" + stem + ".dylib"));
  return from_macos ? "DYLD_LIBRARY_PATH" : "LD_LIBRARY_PATH";
}

void add_library(Environment& environment, const Install& library) {
  add_prefix_variables(environment, library);
  auto& lists = environment.leading_entries;
  lists[loader_variable(library)].push_back(library.prefix / "lib64");
  if (library.package->is_driver()) {
    return;
  }
  lists["LIBRARY_PATH"].push_back(library.prefix / "lib64");
  lists["CPATH"].push_back(library.prefix / "include");
  lists["CMAKE_PREFIX_PATH"].push_back(library.prefix);
}

void add_host_compiler(Environment& environment, const Install& toolkit,
                       const Situation& situation) {
  const auto compiler = host_compiler_for(toolkit, situation);
  if (!compiler) {
    return;
  }
  environment.values["CUDAHOSTCXX"] = *compiler;
  if (needs_ccbin_argument(toolkit, *compiler)) {
    // Only then do the shims go first, because only they can add an argument.
    environment.ccbin = *compiler;
    std::ranges::reverse(environment.leading_entries["PATH"]);
  } else {
    const std::string users = value_of(deactivate(situation.variables), "NVCC_PREPEND_FLAGS");
    environment.values["NVCC_PREPEND_FLAGS"] = trim("-ccbin=" + compiler->string() + " " + users);
  }
}

void add_toolkit(Environment& environment, const Install& toolkit, const Situation& situation) {
  const Path& prefix = toolkit.prefix;
  add_prefix_variables(environment, toolkit);
  // JAX prefers CUDA_ROOT to the compiler in its own wheels, so it is never introduced.
  environment.corrections["CUDA_ROOT"] = prefix;
  // Without a compiler, CMake is sent to the shim, which explains, and not to another toolkit.
  environment.values["CUDACXX"] =
      toolkit.is_runtime_only() ? situation.root.shims_for_path() / "nvcc" : toolkit.nvcc();
  auto& lists = environment.leading_entries;
  lists["PATH"] = {prefix / "bin", situation.root.shims_for_path()};
  lists[loader_variable(toolkit)].push_back(prefix / "lib64");
  // The real folder, because the .pc files find the root by going up from themselves.
  lists["PKG_CONFIG_PATH"].push_back(prefix / "targets" /
                                     detect_platform(situation.variables).target / "lib/pkgconfig");
}

}  // namespace

Environment environment_for(const Selection& selection, const Situation& situation) {
  Environment environment = selection.toolkit.problem ? shims_only(situation.root) : Environment();
  for (const Choice& library : selection.libraries) {
    if (library.install) {
      add_library(environment, *library.install);
    }
  }
  if (selection.toolkit.install) {
    add_toolkit(environment, *selection.toolkit.install, situation);
    add_host_compiler(environment, *selection.toolkit.install, situation);
  }
  if (!selection.library_path) {
    environment.leading_entries.erase("LD_LIBRARY_PATH");
    environment.leading_entries.erase("DYLD_LIBRARY_PATH");
  }
  return environment;
}

Environment shims_only(const Root& root) {
  Environment environment;
  environment.leading_entries["PATH"] = {root.shims_for_path()};
  return environment;
}

}  // namespace cudaenv
