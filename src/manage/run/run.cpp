#include "cudaenv/manage/run/run.hpp"

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/front/view.hpp"
#include "cudaenv/machine/probe.hpp"
#include "cudaenv/manage/projects.hpp"
#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/manage/run/exec.hpp"
#include "cudaenv/manage/run/path_map.hpp"
#include "cudaenv/manage/run/run_front.hpp"
#include "cudaenv/manage/run/run_report.hpp"
#include "cudaenv/model/architectures.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {
namespace {

/// Those of a machine that the user has described; else one whose code runs on most GPUs in use.
Strings architectures_without_a_gpu(const Version& cuda, const World& world) {
  Strings numbers;
  if (Settings(world.root, world.variables).get("machine")) {
    for (const GpuTarget& each : quick_judge(world).targets(cuda)) {
      numbers.push_back(each.target ? target_number(*each.target) : "");
    }
  }
  const std::string described(trim(join(numbers, " ")));
  const std::uint32_t major = cuda.part(0);
  return parse_architectures(!described.empty() ? described
                             : major >= 11      ? "80"
                             : major >= 9       ? "70"
                                                : "50");
}

void add_architectures(Environment& environment, const Selection& selection, const World& world) {
  if (!selection.architectures.empty() || shows_a_gpu(world.variables)) {
    return;
  }
  const Strings architectures =
      architectures_without_a_gpu(selection.toolkit.install->name.version, world);
  const Strings names =
      filtered(add_unless_set(environment, architecture_variables(architectures), world),
               [](auto& name) { return name == "CUDAARCHS" || name == "TORCH_CUDA_ARCH_LIST"; });
  if (!names.empty()) {
    world.reporter.note(
        fmt::format("No GPU is visible, so {} {} set for sm_{}; an `arch` line in {} changes that.",
                    enumerate(names), names.size() == 1 ? "is" : "are",
                    join(architectures, ", sm_"), k_pin_name));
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
Variables variables_for(const Selection& selection, const Resolver& resolver, const World& world) {
  Variables variables = with_selectors(world.variables, resolver.wanted.order.specs);
  variables.erase(k_run_pin_variable);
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
  titles.insert(titles.begin(), resolution.toolkit() == nullptr ? 1 : 0, "the system's CUDA");
  world.reporter.note(fmt::format("Using {}, because {}.", enumerate(titles), resolution.reason));
}

int launch(const RunRequest& request, const Resolution& resolution, const Resolver& resolver,
           const World& world) {
  const Selection selection = selection_of(resolution, resolver);
  Environment environment = usable_environment(selection, world);
  Strings command = request.command;
  Path view;
  if (selection.toolkit.install) {
    add_build_variables(*selection.toolkit.install, environment, world);
    add_architectures(environment, selection, world);
    environment.values[k_shim_variable] = to_string(selection.exact_specs());
    view = add_front(environment, command, selection, resolver, world);
  }
  remember_project(world, &selection, resolver.wanted.needs.part, resolution.basis);
  const Variables variables = activate(variables_for(selection, resolver, world), environment);
  const int status = run_in_foreground(with_program_found(command, variables), variables);
  const RunOutcome outcome{request, selection, view,
                           take_events(view.empty() ? "" : environment.values[k_journal_variable])};
  // The command's status stands, whatever becomes of the report.
  world.reporter.warn_on_error([&] {
    report_changes(outcome, world);
    if (contains(outcome.events, Event::Kind::unmapped, &Event::kind)) {
      remember_standard_path(world);
    } else if (status != 0) {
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
    const Resolution resolution = resolve_and_report(resolver, world);
    require_same_toolkit_in_build_folder(resolution, resolver);
    announce_run(resolution, world);
    return launch(request, resolution, resolver, world);
  } catch (const NeedsSource&) {
    return std::nullopt;
  }
}

}  // namespace cudaenv
