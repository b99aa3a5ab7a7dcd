#include "cudaenv/manage/report/doctor.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/compat/arch_flags.hpp"
#include "cudaenv/diagnose/checks.hpp"
#include "cudaenv/install/file_list.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/shell/shell.hpp"

namespace cudaenv {
namespace {

/// Gathers findings. A step that fails adds one, and stops no other step.
class DoctorFindings {
 public:
  void add_fault(const Error& error) {
    if (!contains(m_findings, std::string(error.what()), &Finding::message)) {
      m_findings.push_back({"settings-faulty", Verdict::limited, error.what(),
                            join(collect(error.hints(), printable), "\n")});
    }
  }

  auto attempt(const auto& step) {
    return unless_failing(step, [&](const Error& error) { add_fault(error); });
  }

  void check(const std::function<Findings()>& step) {
    append(m_findings, attempt([&] { return step(); }));
  }

  Findings worst_first() {
    std::ranges::stable_sort(m_findings, std::greater(), &Finding::verdict);
    return m_findings;
  }

 private:
  Findings m_findings;
};

void examine_selection(DoctorFindings& found, const Selection& selection, const World& world) {
  for (const Error& ignored : selection.ignored) {
    found.add_fault(ignored);
  }
  found.check([&] { return check_installs(selection, world); });
  const auto judge = found.attempt([&] { return std::optional(make_judge(world)); });
  const Machine machine = judge ? judge->machines().front() : Machine();
  found.attempt([&] {
    const DoctorInput input = DoctorInput::examine(world, selection, machine);
    for (const auto check : {check_shell, k_own_system.uses_dlls ? check_windows : check_loader,
                             check_python, check_build_files}) {
      found.check([&] { return check(input); });
    }
  });
  if (judge) {
    found.check([&] { return judge->findings(subject_selected(selection, *judge, world)); });
  }
  if (const auto python = k_own_system.is_posix && judge ? current_python(world) : std::nullopt) {
    const std::string command =
        python->is_projects ? as_typed({python->prefix / "bin/python"}) : "python";
    found.check([&] {
      return examine_loading(needs_of_python(*python, world), python, command + " ...", selection,
                             *judge, world)
          .findings;
    });
  }
}

}  // namespace

Findings examine_environment(const World& world) {
  DoctorFindings found;
  if (const auto selection = found.attempt([&] { return std::optional(select(world)); })) {
    examine_selection(found, *selection, world);
  } else {
    for (const Install& install : world.root.all_installs()) {
      found.check([&] { return check_install(install); });
    }
  }
  found.check([&] { return check_activate_scripts(world); });
  found.attempt([&] { const Catalog reads_the_source_and_mirror(world, "", world.reporter); });
  return found.worst_first();
}

Inspection inspect_binary(const Path& file, const MachineOptions& machine, const World& world) {
  const auto python = python_of_program(file, world);
  const Binary binary = read_binary(python ? python->interpreter : file);
  const Judge judge = make_judge(world, machine);
  const Selection selection = select(world);
  const Subject subject = subject_selected(selection, judge, world);
  const std::string command =
      printable(file.has_parent_path() ? file.string() : "./" + file.string());
  auto [libraries, findings] = examine_loading(
      python ? needs_of_python(*python, world) : needs_of_program(file, command, world.variables),
      python ? python : current_python(world), command, selection, judge, world);
  append(findings, check_wheel_shadowing(python, world.variables));
  for (const Machine& each : judge.machines()) {
    append(findings, judge_code(binary, {subject, each, judge.matrix()}));
  }
  return {binary, libraries, findings};
}

BuildContext prepare_build(const World& world) {
  Selection selection = select(world);
  selection.require_usable();
  if (!selection.toolkit.install) {
    throw Error(k_not_selected, "no toolkit that cudaenv manages is selected")
        .with_hint(
            "install one with `cudaenv install VERSION`, or add the system's with `cudaenv "
            "link`");
  }
  selection.library_path = true;
  const Environment environment = environment_for(selection, world);
  const Install& toolkit = *selection.toolkit.install;
  BuildContext place{
      selection, toolkit, activate(world.variables, environment), {}, {toolkit.nvcc()}};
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

Steps verify_selection(const BuildContext& place, const World& world) {
  unwind_on_interrupt();
  Steps steps;
  for (const Choice* choice : place.selection.choices()) {
    if (const auto& install = choice->install) {
      steps.push_back(files_step(*install, check_files(install->folder(), CheckDepth::hashes)));
    }
  }
  append(steps, working_steps(place, {world.own.program, "load-library"}));
  return steps;
}

}  // namespace cudaenv
