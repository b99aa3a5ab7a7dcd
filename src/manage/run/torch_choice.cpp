#include "cudaenv/base/os/process.hpp"
#include "cudaenv/compat/wheels.hpp"
#include "cudaenv/manage/run/run_python.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv {
namespace {

/// Each release of torchvision and torchaudio asks for exactly one of torch.
Version torch_beside(const PipRequirement& package) {
  const auto minor = package.version.part(1);
  if (package.name == "torchvision" && package.version.part(0) == 0 && minor >= 5) {
    return leading_version(fmt::format("{}.{}.{}", minor >= 15 ? 2 : 1,
                                       minor >= 15 ? minor - 15 : minor - 1,
                                       package.version.part(2)))
        .first(minor >= 16 ? 3 : 2);
  }
  return package.name == "torchaudio" && package.version.part(0) >= 2 ? package.version : Version();
}

/// Whether the release of torch may follow from a package whose own needs are not known here.
bool is_held_by_another(const PipCommand& pip, bool has_torch) {
  return std::ranges::any_of(pip.packages, [&](const PipRequirement& each) {
    return (!each.version.empty() || !each.bounds.empty()) &&
           (!has_torch ||
            contains(std::array{"sglang", "torchaudio", "torchvision", "vllm", "xformers"},
                     each.name));
  });
}

/// What the command asks of torch. One that is installed stays, unless it is told otherwise.
Framework torch_asked_for(const PipCommand& pip) {
  Framework torch{"torch"};
  for (const PipRequirement& each : pip.packages) {
    torch.version = torch.version.empty() ? torch_beside(each) : torch.version;
    if (each.name == "torchvision" || each.name == "torchaudio") {
      add_unique(torch.companions, each.name);
    }
  }
  for (const PipRequirement& each :
       filtered(pip.packages, [](auto& package) { return package.name == "torch"; })) {
    torch.version = each.version.empty() ? torch.version : each.version;
    append(torch.bounds, each.bounds);
  }
  return torch;
}

bool names_torch(const PipCommand& pip) {
  return std::ranges::any_of(pip.packages, [](auto& each) {
    return contains(std::array{"torch", "torchvision", "torchaudio"}, each.name);
  });
}

/// An older uv refuses the name of a newer build.
std::string backends_known_to(const PipCommand& uv, const World& world) {
  return unless_failing([&] {
    return run_process({{uv.start.front(), "help", "--no-pager", "pip", "install"},
                        deactivate(world.variables),
                        std::chrono::seconds(30)})
        .output;
  });
}

std::string machine_in_words(const Machine& machine) {
  return enumerate(distinct(machine.gpus, &Gpu::title)) +
         (machine.driver ? " with driver " + machine.driver->str() : "");
}

void choose_for(const PipCommand& pip, Environment& environment, const Selection& selection,
                const Judge& judge, const World& world) {
  const Machine& machine = judge.machines().front();
  Framework torch = torch_asked_for(pip);
  const bool is_kept = pip.python && !pip.python->find("torch/version.py").empty() &&
                       torch.version.empty() && torch.bounds.empty() &&
                       !pip.has({"-U", "--upgrade", "--reinstall", "--force-reinstall", "-P",
                                 "--upgrade-package", "--reinstall-package"});
  // torchvision has to be of the same build as the torch that is there.
  torch.cuda = is_kept ? cuda_of_torch(*pip.python) : Version();
  const std::vector<Wheel> usual = wheels_of(torch, judge.matrix());
  if (machine.gpus.empty() || machine.jetson || usual.empty() ||
      (!is_kept && torch.version.empty() && torch.bounds.empty() &&
       is_held_by_another(pip, names_torch(pip))) ||
      (is_kept && (torch.cuda.empty() || !names_torch(pip) || !pip.is_uv()))) {
    return;
  }
  std::vector<Wheel> wheels = is_kept ? usual : wheels_that_run(torch, {machine}, judge.matrix());
  const bool usual_runs = !wheels.empty() && wheels.front().build == usual.front().build &&
                          !contains(usual.front().build->cpu_on, machine.processor);
  // Another package may ask for a release that the build does not have.
  if (usual_runs && (!pip.is_uv() || !names_torch(pip))) {
    return;
  }
  // An extension needs a toolkit of its torch's major.
  if (const auto& toolkit = selection.toolkit.install;
      toolkit && selection.toolkit.scope <= Scope::project && !wheels.empty()) {
    std::ranges::stable_partition(wheels, [&, newest = wheels.front().version](const Wheel& each) {
      return each.version == newest && each.own_cuda().part(0) == toolkit->name.version.part(0);
    });
  }
  const std::string known = pip.is_uv() ? backends_known_to(pip, world) : "";
  if (const Wheel* wheel =
          find_first(wheels, [&](auto& each) { return contains_text(known, each.backend()); })) {
    environment.values["UV_TORCH_BACKEND"] = wheel->backend();
    world.reporter.note(
        fmt::format("note: {}uv will install torch for CUDA {} (UV_TORCH_BACKEND={}), {}",
                    names_torch(pip) ? "" : "if a package needs torch, ", wheel->own_cuda().str(),
                    wheel->backend(),
                    is_kept ? "to match the torch that is already installed"
                            : "which runs on " + machine_in_words(machine)));
  } else if (!usual_runs && names_torch(pip)) {
    const Error error(k_incompatible, "the default wheel of {} does not run on {}",
                      usual.front().title(), machine_in_words(machine));
    world.reporter.warn(wheels.empty()
                            ? error.with_hint("no wheel of that release runs here; run `cudaenv "
                                              "recommend` to find one that does")
                            : error.with_hint("to get a wheel that runs here: {}",
                                              pip_advice(wheels.front(), judge.matrix())));
  }
}

}  // namespace

void choose_torch(Environment& environment, const Selection& selection, const Resolver& resolver,
                  const World& world) {
  const std::vector<PipCommand>& installs = resolver.wanted.workload.installs;
  // The variable would hold for every command of a script.
  if (installs.empty() || contains(installs, true, &PipCommand::chooses_torch)) {
    return;
  }
  const PipCommand* first = find_first(installs, names_torch);
  choose_for(first != nullptr ? *first : installs.front(), environment, selection, resolver.judge(),
             world);
}

}  // namespace cudaenv
