#include "cudaenv/select/programs.hpp"

#include "cudaenv/select/system_toolkit.hpp"

namespace cudaenv {
namespace {

Error with_providers(const Error& error, const std::string& name, const Root& root) {
  Strings providers;
  for (const Install& toolkit : root.installs(toolkit_package())) {
    if (is_program(toolkit.prefix / "bin" / name)) {
      providers.push_back(toolkit.name.str());
    }
  }
  if (providers.empty()) {
    return error;
  }
  return error.with_hint("{} is in CUDA {}; select it with `cudaenv use {}`", name,
                         enumerate(providers), providers.front());
}

Error missing_program(const std::string& name, const Choice& toolkit) {
  if (!toolkit.install) {
    return Error("{} is not on PATH, and no toolkit of cudaenv's is selected", excerpt(name));
  }
  if (name == "nvcc") {
    return runtime_only(*toolkit.install);
  }
  return Error("{} has no program {} (chosen by {})", toolkit.install->title(), excerpt(name),
               toolkit.origin)
      .with_hint("if it is one of CUDA's tools, `cudaenv install {} --profile full` adds it",
                 toolkit.install->spec());
}

}  // namespace

Strings programs_of(const Install& toolkit) {
  Strings names = list_directory(toolkit.prefix / "bin");
  std::erase_if(names, [&](const std::string& name) {
    return name.starts_with('.') || name == "nvcc.profile" ||
           !is_program(toolkit.prefix / "bin" / name);
  });
  return names;
}

Path locate_program(const std::string& name, const Selection& selection,
                    const Situation& situation) {
  const Choice& toolkit = selection.toolkit;
  if (toolkit.problem) {
    throw toolkit.problem->as(Failure::no_program);
  }
  if (contains(name, '/')) {
    throw Error("{} is a path, not the name of a program", excerpt(name))
        .with_hint("give the name alone, as in `cudaenv which nvcc`")
        .as(Failure::usage);
  }
  if (toolkit.install) {
    if (Path program = toolkit.install->prefix / "bin" / name; is_program(program)) {
      return program;
    }
  } else if (auto program = find_system_program(name, situation.variables)) {
    return *program;
  }
  throw with_providers(missing_program(name, toolkit), name, situation.root)
      .as(Failure::no_program);
}

Error runtime_only(const Install& toolkit) {
  if (fs::is_symlink(toolkit.nvcc())) {
    return Error("{} was linked to {}, which is gone", toolkit.title(),
                 fs::read_symlink(toolkit.nvcc()).string())
        .with_hint("run `cudaenv link` again, or `cudaenv uninstall {} --force`", toolkit.spec());
  }
  const Error error("{} is runtime only: it has libraries but no nvcc", toolkit.title());
  const InstallName& name = toolkit.name;
  if (name.provenance == Provenance::conda && name.version < Version("12")) {
    return error.with_hint(
        "conda-forge has no compiler before CUDA 12; NVIDIA does: `cudaenv install {} --source "
        "nvidia`",
        name.version.str());
  }
  return error.with_hint(
      "add the compiler with `cudaenv install {} --profile minimal`",
      name.provenance == Provenance::linked ? name.version.series().str() : toolkit.spec());
}

}  // namespace cudaenv
