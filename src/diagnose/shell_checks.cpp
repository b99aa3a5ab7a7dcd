#include "cudaenv/diagnose/checks.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv {
namespace {

/// The command that applies the selection again.
std::string reapply_hint(const Selection& selection) {
  const auto& install = selection.toolkit.install;
  return install ? fmt::format(
                       "run `cudaenv use {}`, and take the line that sets it out of your start-up "
                       "files",
                       install->spec())
                 : "unset it, or let cudaenv set them all: `cudaenv link`, then `cudaenv global "
                   "VERSION`";
}

void check_integration(const DoctorInput& input, Findings& findings) {
  const Variables& variables = input.situation.variables;
  if (variables.contains("CUDAENV_SHELL") || variables.contains(k_undo_variable)) {
    return;
  }
  const bool shims =
      contains(list_in(variables, "PATH"), native_text(input.situation.root.shims_for_path()));
  findings.push_back(
      {shims ? "shell-shims-only" : "shell-no-integration", Verdict::limited,
       shims ? "only the shims are on PATH: CUDA_HOME and the library search path are not set, and "
               "tools that find the toolkit from the location of nvcc get the wrong folder"
             : "this shell has no cudaenv integration, so it does not switch to the selected "
               "versions",
       "run `cudaenv setup`, then open a new terminal"});
}

void check_root_variable(const std::string& name, const Path& expected, const DoctorInput& input,
                         Findings& findings) {
  const std::string value = value_of(input.situation.variables, name);
  if (value.empty()) {
    return;
  }
  const bool is_compiler = name == "CUDACXX";
  const Path root = is_compiler ? Path(value).parent_path().parent_path() : Path(value);
  if (contains(value, k_list_separator) ||
      (is_compiler ? !find_program(value, input.situation.variables) : !is_folder(value))) {
    findings.push_back(
        {"variable-malformed", Verdict::limited,
         fmt::format("{} is {}, {}", name, excerpt(value),
                     contains(value, k_list_separator) ? "but it takes one path and not a list"
                                                       : "which does not exist"),
         reapply_hint(input.selection)});
  } else if (!expected.empty() && root.is_absolute() && real_path(root) != real_path(expected) &&
             !(is_compiler && root == input.situation.root.path())) {
    findings.push_back({"variable-disagrees", Verdict::limited,
                        fmt::format("{} names {}, but the one in use is {}", name,
                                    describe_toolkit(root), describe_toolkit(expected)),
                        reapply_hint(input.selection)});
  }
}

void check_variables(const DoctorInput& input, Findings& findings) {
  Strings names = toolkit_package().variables;
  append(names, Strings{"CUDA_ROOT", "CUDACXX"});
  for (const std::string& name : names) {
    check_root_variable(name, input.toolkit, input, findings);
  }
  for (const Package& library : library_packages()) {
    const Install* install = input.selection.install_of(library);
    for (const std::string& name : library.variables) {
      check_root_variable(name, install != nullptr ? install->prefix : Path(), input, findings);
    }
  }
}

}  // namespace

Findings check_path(const Selection& selection, const Variables& variables) {
  const auto& install = selection.toolkit.install;
  std::vector<Path> compilers = programs_on_path("nvcc", variables);
  std::erase_if(compilers, [](const Path& nvcc) { return real_path(nvcc).filename() == "ccache"; });
  if (!install || compilers.empty() || lies_in(compilers.front().parent_path(), install->prefix) ||
      is_shim(compilers.front())) {
    return {};
  }
  return {{"path-other-nvcc", Verdict::limited,
           fmt::format("{} comes before the nvcc of {} on PATH", compilers.front().string(),
                       install->title()),
           reapply_hint(selection)}};
}

Findings check_shell(const DoctorInput& input) {
  Findings findings = check_path(input.selection, input.situation.variables);
  for (const Choice* choice : input.selection.choices()) {
    if (choice->problem) {
      findings.push_back({"selection-unusable", Verdict::limited, choice->problem->what(),
                          join(choice->problem->hints(), "\n")});
    }
  }
  check_integration(input, findings);

  check_variables(input, findings);
  return findings;
}

}  // namespace cudaenv
