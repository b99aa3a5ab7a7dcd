#include "cudaenv/manage/run/run_python.hpp"

#include "cudaenv/machine/job_limits.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/store/link_folder.hpp"

namespace cudaenv {
namespace {

void add_wheel_parts(Environment& environment, const Install& toolkit, const Workload& workload,
                     const World& world) {
  const WheelParts parts = wheel_parts(workload);
  if (parts.owners.empty() || !toolkit.name.version.starts_with(parts.cuda)) {
    return;
  }
  environment.additions = folder_of_links(parts.files, world);
  environment.leading_entries["CPATH"].push_back(environment.additions / "include");
  environment.leading_entries["LIBRARY_PATH"].push_back(environment.additions / "lib");
}

void mention_lack_of_headers(const Python& python, const World& world) {
  const Path headers = python.origin().parent_path() / "include";
  if (std::ranges::none_of(list_directory(headers, python.version),
                           [&](auto& each) { return is_file(headers / each / "Python.h"); })) {
    world.reporter.warn(
        Error(k_not_found, "{} has no Python.h, so nothing can be compiled for it",
              python.interpreter.string())
            .with_hint("install the system's {}-dev, or use a Python from uv, conda or pyenv",
                       python.version));
  }
}

}  // namespace

void add_python_tools(Environment& environment, const Selection& selection,
                      const Workload& workload, const World& world) {
  if (workload.extension || workload.needs_program("cc")) {
    mention_lack_of_headers(workload.python.value(), world);
  }
  const auto& toolkit = selection.toolkit.install;
  if (!workload.compiles_for_python() || !toolkit) {
    return;
  }
  add_wheel_parts(environment, *toolkit, workload, world);
  // The venv may not be active.
  if (const Path ninja = workload.python->prefix / "bin/ninja";
      is_program(ninja) && !find_program("ninja", deactivate(world.variables))) {
    environment.leading_entries["PATH"].push_back(folder_of_links({{"ninja", ninja}}, world));
  }
  const std::uint64_t jobs =
      jobs_that_fit(workload.extension.value_or(TorchExtension()).memory, world.variables);
  add_unless_set(environment, {{"MAX_JOBS", std::to_string(jobs)}}, world);
  if (!workload.ptxas_variable.empty()) {
    add_unless_set(environment, {{workload.ptxas_variable, toolkit->prefix / "bin/ptxas"}}, world);
  }
}

}  // namespace cudaenv
