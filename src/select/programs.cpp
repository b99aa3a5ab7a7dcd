#include "cudaenv/select/programs.hpp"

#include "cudaenv/select/system_toolkit.hpp"

namespace cudaenv {
namespace {

Error with_providers(const Error& error, const std::string& name, const Root& root) {
  const auto has_it = [&](const Install& each) {
    return program_at(each.prefix / "bin" / name).has_value();
  };
  const Strings providers = names_of(filtered(root.installs(toolkit_package()), has_it));
  return providers.empty() ? error
                           : error.with_hint("{} is in CUDA {}; select it with `cudaenv use {}`",
                                             name, enumerate(providers), providers.front());
}

Error missing_program(const std::string& name, const Choice& toolkit) {
  if (!toolkit.install) {
    return Error(k_no_program, "{} is not on PATH, and no toolkit that cudaenv manages is selected",
                 excerpt(name));
  }
  if (name == "nvcc") {
    return runtime_only(*toolkit.install);
  }
  return Error(k_no_program, "{} has no program {} (chosen by {})", toolkit.install->title(),
               excerpt(name), toolkit.origin)
      .with_hint("if it is one of CUDA's tools, `cudaenv install {} --profile full` adds it",
                 toolkit.install->spec());
}

}  // namespace

Strings programs_of(const Install& toolkit) {
  const Strings files =
      filtered(list_directory(toolkit.prefix / "bin"), [&](const std::string& name) {
        return !name.starts_with('.') && name != "nvcc.profile" &&
               is_program(toolkit.prefix / "bin" / name);
      });
  return collect(files, program_name);
}

Path locate_program(const std::string& name, const Selection& selection,
                    const Situation& situation) {
  const Choice& toolkit = selection.toolkit;
  if (toolkit.problem) {
    throw toolkit.problem->exiting(Exit::no_program);
  }
  if (Path(name).has_parent_path()) {
    throw Error(k_usage, "{} is a path, not the name of a program", excerpt(name))
        .with_hint("give the name alone, as in `cudaenv which nvcc`");
  }
  if (auto program = toolkit.install ? program_at(toolkit.install->prefix / "bin" / name)
                                     : find_system_program(name, situation.variables)) {
    return *program;
  }
  throw with_providers(missing_program(name, toolkit), name, situation.root)
      .exiting(Exit::no_program);
}

Error runtime_only(const Install& toolkit) {
  if (const Path lost = toolkit.lost_nvcc(); !lost.empty()) {
    return Error(k_damaged_install, "{} was linked to {}, which is gone", toolkit.title(),
                 lost.string())
        .with_hint("run `cudaenv link` again, or `cudaenv uninstall {} --force`", toolkit.spec());
  }
  const Error error(k_no_compiler, "{} is runtime only: it has libraries but no nvcc",
                    toolkit.title());
  const InstallName& name = toolkit.name;
  const Origin& origin = name.origin();
  if (name.version.part(0) < origin.first_major_with_compiler) {
    return error.with_hint(
        "{} has no compiler before CUDA {}; NVIDIA does: `cudaenv install {} --source nvidia`",
        origin.title, origin.first_major_with_compiler, name.version.str());
  }
  return error.with_hint("add the compiler with `cudaenv install {} --profile minimal`",
                         origin.is_adopted ? name.version.series().str() : toolkit.spec());
}

}  // namespace cudaenv
