#include "cudaenv/base/os/process.hpp"
#include "cudaenv/manage/run/run_python.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/store/link_folder.hpp"

namespace cudaenv {
namespace {

/// Only the process that builds may see them. pip would take them for installed, and leave them out
/// of the environment.
constexpr const char* k_site_hook = R"(# Written by cudaenv (schema 1).
import os, site, sys
if sys.argv[0] == "-c" or sys.argv[0].endswith(("_in_process.py", "setup.py")):
    site.addsitedir(os.path.join(os.path.dirname(__file__), "packages"))
)";

/// What an isolated build would have fetched for itself, and the environment lacks.
Strings lacking_build_requirements(const TorchExtension& extension, const Python& python) {
  std::map<std::string, Version> installed;
  for (const Path& site : python.sites) {
    for (const std::string& entry : list_directory(site)) {
      if (const auto package = distribution_in(replace_all(entry, ".egg-info", ".dist-info"))) {
        installed.emplace(package->name, package->version);
      }
    }
  }
  Strings wanted = extension.builds_with;
  wanted.emplace_back("setuptools");
  // Only from this release on does setuptools make wheels by itself.
  if (!installed.contains("setuptools") || installed["setuptools"] < Version("70.1")) {
    wanted.emplace_back("wheel");
  }
  return filtered(distinct(wanted), [&](const std::string& text) {
    const auto requirement = parse_requirement(text);
    return requirement && !text.starts_with('-') && !installed.contains(requirement->name) &&
           requirement->name != "ninja" && !requirement->name.starts_with("torch");
  });
}

/// The user's own installer fetches them, from the user's own index.
Path fetch_build_requirements(const Strings& lacking, const PipCommand& pip, const Path& cache,
                              const World& world) {
  const Python& python = pip.python.value();
  Path folder =
      cache / "build-requirements" / fingerprint(python.interpreter.string() + join(lacking, "\n"));
  if (is_folder(folder)) {
    return folder;
  }
  world.reporter.note(
      fmt::format("note: the build needs {}, so {} is downloading that into cudaenv's cache",
                  enumerate(collect(lacking, printable)), pip.is_uv() ? "uv" : "pip"));
  const ScratchDirectory draft(draft_for(folder));
  Strings words = pip.start;
  append(words, Strings{"install", "--target", draft.path() / "packages"});
  append(words, pip.is_uv() ? Strings{"--python", python.interpreter} : Strings());
  append(words, pip.index_options());
  append(words, lacking);
  const Outcome outcome = run_process({words, deactivate(world.variables)});
  if (outcome.status != 0) {
    throw Error(k_download_failed, "{} could not be downloaded, so the build may fail",
                enumerate(collect(lacking, printable)))
        .with_hint("install {} in the Python environment", lacking.size() == 1 ? "it" : "them");
  }
  write_file(draft.path() / "sitecustomize.py", k_site_hook);
  move_path(draft.path(), folder);
  return folder;
}

/// pip keeps the wheels that it has built, whichever torch, toolkit and GPUs they were for.
Path pip_cache_for(const Environment& environment, const Selection& selection, const Python& python,
                   const Path& cache, const World& world) {
  const auto targets = environment.values.find("TORCH_CUDA_ARCH_LIST");
  return cache / "pip" /
         fingerprint(join({read_or_empty(python.find("torch/version.py")), describe(selection),
                           targets != environment.values.end()
                               ? targets->second
                               : value_of(world.variables, "TORCH_CUDA_ARCH_LIST")},
                          "\n"));
}

}  // namespace

void prepare_extension_build(Environment& environment, const Selection& selection,
                             const Workload& workload, const World& world) {
  if (!workload.extension) {
    return;
  }
  const std::vector<Path> folders = writable_folders(world);
  Variables values;
  for (const PipCommand& pip :
       filtered(workload.installs, [](auto& each) { return each.extension && each.python; })) {
    if (!cuda_of_torch(*pip.python).empty()) {
      values["FORCE_CUDA"] = "1";
    }
    // pip reads its variable the wrong way round.
    const auto [name, value] = pip.is_uv() ? std::pair("UV_NO_BUILD_ISOLATION", "1")
                                           : std::pair("PIP_NO_BUILD_ISOLATION", "0");
    if (pip.tool != PipCommand::Tool::setup_py &&
        !pip.has({"--build-isolation", "--no-build-isolation"})) {
      values[name] = value;
    }
    if (folders.empty()) {
      continue;
    }
    const Path cache = folders.front() / "cache";
    if (pip.tool == PipCommand::Tool::pip && !pip.has({"--cache-dir", "--no-cache-dir"})) {
      values["PIP_CACHE_DIR"] = pip_cache_for(environment, selection, *pip.python, cache, world);
    }
    if (const Strings lacking = lacking_build_requirements(*pip.extension, *pip.python);
        !lacking.empty()) {
      world.reporter.warn_on_error([&] {
        const Path folder = fetch_build_requirements(lacking, pip, cache, world);
        environment.leading_entries["PYTHONPATH"].push_back(folder);
      });
    }
  }
  Strings names = add_unless_set(environment, values, world);
  std::erase(names, "PIP_CACHE_DIR");
  append(names, filtered(Strings{"TORCH_CUDA_ARCH_LIST", "MAX_JOBS"},
                         [&](auto& each) { return environment.values.contains(each); }));
  if (!names.empty()) {
    world.reporter.note(
        "note: so that the extension is built with the torch in your Python environment, cudaenv "
        "sets " +
        join(collect(names, [&](auto& each) { return each + "=" + environment.values.at(each); }),
             " "));
  }
}

}  // namespace cudaenv
