#include "cudaenv/manage/examining.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/compat/arch_flags.hpp"
#include "cudaenv/diagnose/checks.hpp"
#include "cudaenv/install/file_list.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv {
namespace {

/// The selected installs in full; of the others, only adopted ones, whose files can go at any time.
Findings check_installs(const Selection& selection, const Root& root) {
  Findings findings;
  for (const Install& install : root.all_installs()) {
    if (selection.selects(install) || install.name.origin().is_adopted) {
      append(findings,
             describe_damage(install, check_files(install.prefix, Scrutiny::sizes).faults));
    }
  }
  return findings;
}

Findings examine(const World& world) {
  const Selection selection = select(world);
  const Judge judge = make_judge(world);
  const Patient patient = Patient::examine(world, selection, judge.machines().front());
  Findings findings = check_installs(selection, world.root);
  for (const auto check : {check_shell, check_loader, check_python, check_build_files}) {
    append(findings, check(patient));
  }
  append(findings, judge.findings(subject_selected(selection, judge, world)));
  return findings;
}

}  // namespace

Findings examine_environment(const World& world) {
  Findings findings;
  try {
    findings = examine(world);
    const Catalog reads_the_source_and_mirror(world, "", world.reporter);
  } catch (const Error& error) {
    findings = {{"settings-faulty", Verdict::limited, error.what(), join(error.hints(), "\n")}};
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::verdict);
  return findings;
}

Inspection inspect_binary(const Path& file, const MachineOptions& machine, const World& world) {
  const Binary binary = read_binary(file);
  const auto libraries = needed_cuda_libraries(binary, file, Loader(world.variables));
  const Judge judge = make_judge(world, machine);
  const Subject subject = subject_selected(select(world), judge, world);
  Findings findings = judge_libraries(libraries);
  for (const Machine& each : judge.machines()) {
    append(findings, judge_code(binary, {subject, each, judge.matrix()}));
  }
  return {binary, libraries, findings};
}

Workplace prepare_workplace(const World& world) {
  Selection selection = select(world);
  selection.require_usable();
  if (!selection.toolkit.install) {
    throw Error(k_not_selected, "no toolkit of cudaenv's is selected")
        .with_hint(
            "install one with `cudaenv install VERSION`, or adopt the system's with `cudaenv "
            "link`");
  }
  selection.library_path = true;
  const Environment environment = environment_for(selection, world);
  const Install& toolkit = *selection.toolkit.install;
  Workplace place{selection, toolkit, activate(world.variables, environment), {}, {toolkit.nvcc()}};
  if (!environment.ccbin.empty()) {
    place.nvcc.insert(place.nvcc.end(), {"-ccbin", environment.ccbin});
  }
  for (const auto& [gpu, target] : make_judge(world).targets(toolkit.name.version)) {
    if (target) {
      add_unique(place.targets, *target);
    }
  }
  append(place.nvcc, split_words(arch_flags(place.targets).nvcc));
  return place;
}

Steps verify_selection(const Workplace& place, const World& world) {
  unwind_on_interrupt();
  Steps steps;
  for (const Choice* choice : place.selection.choices()) {
    if (const auto& install = choice->install) {
      steps.push_back(files_step(*install, check_files(install->prefix, Scrutiny::hashes)));
    }
  }
  append(steps, working_steps(place, {world.own.program, "load-library"}));
  return steps;
}

}  // namespace cudaenv
