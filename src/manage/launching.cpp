#include "cudaenv/manage/launching.hpp"

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/machine/kernel_probe.hpp"
#include "cudaenv/manage/judging.hpp"
#include "cudaenv/manage/known_projects.hpp"
#include "cudaenv/manage/run_memory.hpp"
#include "cudaenv/manage/running.hpp"
#include "cudaenv/model/architectures.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/store/receipt.hpp"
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
void lead_builds_to(const Install& toolkit, Environment& environment, const World& world) {
  Variables prefixes;
  for (const char* name : {"CUDAPATH", "CUDA_BIN_PATH", "CUDA_INSTALL_PATH", "CUDA_TOOLKIT_PATH",
                           "CUDA_TOOLKIT_ROOT", "CUDA_TOOLKIT_ROOT_DIR"}) {
    prefixes[name] = native_text(toolkit.prefix);
  }
  add_unless_set(environment, prefixes, world);
  open_toolkit_to_libraries(environment, toolkit);
  if (!k_is_windows) {
    add_unique(environment.leading_entries[k_link_path], (toolkit.prefix / "lib64/stubs").string());
  }
}

/// What the project's files mention, and the command has not had.
Strings parts_left_out(const Strings& command, const Selection& selection, const World& world) {
  const auto& toolkit = selection.toolkit.install;
  const Strings held = toolkit ? read_receipt(*toolkit).components : Strings();
  Needs left_out = detect_parts(world, command);
  if (remembered_components(selection, world.root)) {
    remember_components(left_out, selection, world.root);
  }
  std::erase_if(left_out.parts, [&](const Need& need) {
    return need.library() != nullptr
               ? selection.install_of(*need.library()) != nullptr
               : held.empty() || need.is_in_every_toolkit() || names_any(need.name, held);
  });
  return collect(left_out.parts, &Need::name);
}

void hint_after_failure(const Strings& command, const Selection& selection, const World& world) {
  const Strings names = unless_failing([&] { return parts_left_out(command, selection, world); });
  world.reporter.note(fmt::format(
      "hint: `cudaenv run --with NAME` adds a component or a library{}, and `--cuda VERSION` picks "
      "another toolkit",
      names.empty() ? "" : " (the project also mentions " + enumerate(names) + ")"));
}

}  // namespace

int launch(const Strings& command, const Specs& specs, const Selection& selection,
           const World& world) {
  Environment environment = usable_environment(selection, world);
  if (selection.toolkit.install) {
    lead_builds_to(*selection.toolkit.install, environment, world);
    add_architectures(environment, selection, world);
  }
  remember_project(world, &selection);
  const Variables variables = activate(with_selectors(world.variables, specs), environment);
  const int status = run_in_foreground(with_program_found(command, variables), variables);
  if (status != 0) {
    hint_after_failure(command, selection, world);
  }
  return status;
}

std::string reason_for(const Choice& toolkit, const World& world) {
  const Path file = toolkit.locked ? lock_file_beside(toolkit.origin) : Path(toolkit.origin);
  switch (toolkit.scope) {
    case Scope::command: return "--cuda asks for it";
    case Scope::shell: return toolkit.origin + " selects it";
    case Scope::project:
      return (file.parent_path() == world.directory ? file.filename().string()
                                                    : world.display(file)) +
             " pins it";
    case Scope::user:
    case Scope::fallback: break;
  }
  return "it is your global choice";
}

bool is_pinned(const Selection& selection, const World& world) {
  return selection.toolkit.scope == Scope::project ||
         (selection.project && selection.toolkit.scope < Scope::project &&
          select({world.root, without_selectors(world.variables), world.directory}).toolkit.scope ==
              Scope::project);
}

bool takes_detected_components(const Selection& selection, const Order& order) {
  return !selection.toolkit.locked && !selection.components.profile && !order.components.profile;
}

}  // namespace cudaenv
