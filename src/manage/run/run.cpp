#include "cudaenv/manage/run/run.hpp"

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/front/view.hpp"
#include "cudaenv/machine/probe.hpp"
#include "cudaenv/manage/projects.hpp"
#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/manage/run/exec.hpp"
#include "cudaenv/manage/run/path_map.hpp"
#include "cudaenv/manage/run/run_front.hpp"
#include "cudaenv/manage/run/run_libraries.hpp"
#include "cudaenv/manage/run/run_python.hpp"
#include "cudaenv/manage/run/run_report.hpp"
#include "cudaenv/model/architectures.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {
namespace {

/// torch compiles for no GPU that is newer than its own CUDA.
Strings architectures_of_gpus(const Version& cuda, const Workload& workload, const Judge& judge) {
  const Version torchs = workload.extension ? cuda_of_torch(workload.python.value()) : Version();
  Strings numbers;
  for (const GpuTarget& each : judge.targets(torchs.empty() ? cuda : std::min(cuda, torchs))) {
    append(numbers, each.target ? Strings{target_number(*each.target)} : Strings());
  }
  return numbers.empty() ? numbers : parse_architectures(join(numbers, " "));
}

void add_architectures(Environment& environment, const Selection& selection,
                       const Resolver& resolver, const World& world) {
  const Workload& workload = resolver.wanted.workload;
  const Version& cuda = selection.toolkit.install->name.version;
  const bool is_visible = shows_a_gpu(world.variables);
  // Many extensions compile for every GPU that they know, which takes hours.
  if (!selection.architectures.empty() || (is_visible && !workload.extension)) {
    return;
  }
  Strings architectures =
      is_visible || Settings(world.root, world.variables).get("machine")
          ? architectures_of_gpus(cuda, workload,
                                  is_visible ? resolver.judge() : quick_judge(world))
          : Strings();
  if (architectures.empty() && !is_visible) {
    // Its code runs on most GPUs in use.
    architectures = {cuda.part(0) >= 11 ? "80" : cuda.part(0) >= 9 ? "70" : "50"};
  }
  const Strings names =
      filtered(add_unless_set(environment, architecture_variables(architectures), world),
               [](auto& name) { return name == "CUDAARCHS" || name == "TORCH_CUDA_ARCH_LIST"; });
  if (!names.empty() && !is_visible && workload.builds) {
    world.reporter.note(
        fmt::format("No GPU is visible, so cudaenv sets {} to build for sm_{}. To build for other "
                    "GPUs, add an `arch` line to {}.",
                    enumerate(names), join(architectures, ", sm_"), k_pin_name));
  }
}

/// For builds that look in /usr/local/cuda unless a variable of their own says otherwise, or that
/// expect the plain compiler to find CUDA.
void add_build_variables(const Install& toolkit, Environment& environment, const World& world) {
  Variables prefixes;
  for (const char* name : {"CUDAPATH", "CUDA_BIN_PATH", "CUDA_INSTALL_PATH", "CUDA_TOOLKIT_PATH",
                           "CUDA_TOOLKIT_ROOT", "CUDA_TOOLKIT_ROOT_DIR"}) {
    prefixes[name] = native_text(toolkit.prefix);
  }
  add_unless_set(environment, prefixes, world);
  // Go's cache knows only these, and they go before a package's own `#cgo` lines.
  if (k_own_system.is_posix && !contains(toolkit.prefix.string(), ' ')) {
    add_unless_set(environment,
                   {{"CGO_CPPFLAGS", "-I" + native_text(toolkit.prefix / "include")},
                    {"CGO_LDFLAGS", "-O2 -g -L" + native_text(toolkit.prefix / "lib64")}},
                   world);
  }
  open_toolkit_to_libraries(environment, toolkit);
  add_unique(environment.leading_entries[k_own_system.link_path],
             native_text(toolkit.prefix / k_own_system.stubs_folder));
}

bool selects_first(const Choice& choice, const std::optional<Version>& cuda,
                   const Selection& before, const Root& root) {
  if (!choice.request.package().traits().has_builds && before.selects(*choice.install)) {
    return true;
  }
  const auto installs = usable_installs(choice.request, cuda, root);
  return installs.empty() || installs.front().name == choice.install->name;
}

/// A cudaenv that the command runs finds the same installs, unless it is under another pin.
Variables variables_for(const Selection& selection, const Strings& supplied,
                        const Resolver& resolver, const World& world) {
  Variables variables = with_selectors(world.variables, resolver.wanted.order.specs);
  variables.erase(k_run_pin_variable);
  variables.erase(k_run_libraries_variable);
  if (!supplied.empty()) {
    variables[k_run_libraries_variable] = as_list(supplied);
  }
  const auto cuda = toolkit_version(selection.toolkit, world.variables);
  Specs chosen;
  for (const Request& exact : selection.exact_specs()) {
    const Choice& choice = *selection.find(exact.package());
    if (choice.scope < Scope::project) {
      variables[exact.package().selector_variable()] = exact.str();
    } else if (choice.scope > Scope::project) {
      chosen.push_back(exact);
    } else if (!choice.locked &&
               !selects_first(choice, cuda, *resolver.wanted.selection, world.root)) {
      chosen.push_back(exact);
      variables[k_run_pin_variable] = choice.origin;
    }
  }
  variables[k_run_variable] = to_string(chosen);
  return variables;
}

}  // namespace

void announce_run(const Resolution& resolution, const World& world) {
  const auto title = [](const Resolved& each) {
    const bool cannot_compile = each.missing.empty() && each.install.is_runtime_only();
    return each.plan.title() + (cannot_compile ? " (" + each.install.shortcoming() + ")" : "");
  };
  Strings titles = collect(resolution.installs, title);
  const bool needs_none = resolution.reason.cause == k_compiles_nothing;
  titles.insert(titles.begin(), resolution.toolkit() == nullptr ? 1 : 0,
                needs_none ? "no toolkit" : "the system's CUDA");
  world.reporter.note("Using " + resolution.reason.after(titles));
}

Purpose purpose_of(const Requirements& wanted) {
  return {true, wanted.workload.python, wanted.order.specs};
}

Launch::Launch(const Resolution& resolution, const Resolver& resolver, const World& world,
               bool takes_any)
    : selection(selection_of(resolution, resolver)),
      environment(environment_for(selection, world)) {
  keep_wheels(environment, selection, purpose_of(resolver.wanted), world);
  libraries = libraries_for(environment, selection, resolver, world, takes_any);
}

int launch(const RunRequest& request, Launch prepared, const Resolution& resolution,
           const Resolver& resolver, const World& world) {
  auto& [selection, environment, libraries] = prepared;
  const Workload& workload = resolver.wanted.workload;
  check_usable(selection, world);
  world.warn_of(environment.warnings);
  const Strings supplied = supply_libraries(environment, libraries, selection, resolver, world);
  Strings command = request.command;
  Path view;
  if (selection.toolkit.install) {
    add_build_variables(*selection.toolkit.install, environment, world);
    add_architectures(environment, selection, resolver, world);
    environment.values[k_shim_variable] = to_string(selection.exact_specs());
  }
  add_python_tools(environment, selection, workload, world);
  prepare_extension_build(environment, selection, workload, world);
  choose_torch(environment, selection, resolver, world);
  if (selection.toolkit.install) {
    view = add_front(environment, command, selection, resolver, world);
  }
  remember_project(world, workload.builds ? &selection : nullptr, resolver.wanted.needs.part,
                   resolution.basis);
  const Variables variables =
      activate(variables_for(selection, supplied, resolver, world), environment);
  const int status = run_in_foreground(with_program_found(command, variables), variables);
  const RunOutcome outcome{request, workload, selection, view,
                           take_events(view.empty() ? "" : environment.values[k_journal_variable])};
  // The command's status stands, whatever becomes of the report.
  world.reporter.warn_on_error([&] {
    report_changes(outcome, world);
    if (contains(outcome.events, Event::Kind::unmapped, &Event::kind)) {
      remember_standard_path(world);
    } else if (status != 0 && workload.builds) {
      explain_failure(outcome, resolver.judge, world);
    }
  });
  return status;
}

std::optional<int> run_if_installed(const RunRequest& request, const World& world) {
  if (request.order.dry_run) {
    return std::nullopt;
  }
  const LazyJudge judge = lazy_judge(world);
  const Requirements wanted = requirements_for_run(request.order, request.command, judge, world);
  Offers offline;
  const Resolver resolver{wanted, world, judge, offline};
  try {
    const Resolution resolution = resolve(resolver);
    Launch prepared(resolution, resolver, world);
    require_runnable(prepared.libraries, prepared.selection, judge);
    if (!prepared.missing().empty()) {
      return std::nullopt;
    }
    report_resolution(resolution, world);
    require_same_toolkit_in_build_folder(resolution, resolver);
    announce_run(resolution, world);
    return launch(request, std::move(prepared), resolution, resolver, world);
  } catch (const NeedsSource&) {
    return std::nullopt;
  }
}

}  // namespace cudaenv
