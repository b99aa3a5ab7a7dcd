#include "cudaenv/machine/gpu_names.hpp"
#include "cudaenv/machine/kernel_probe.hpp"
#include "cudaenv/machine/machine_file.hpp"
#include "cudaenv/machine/probe.hpp"
#include "cudaenv/manage/judging.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {
namespace {

Version parse_driver(const std::string& text) {
  const auto driver = Version::parse(replace_all(lowercase(trim(text)), "r", ""));
  if (!driver || driver->part(0) < 100) {
    throw Error(k_usage, "--driver: {} is not a driver's version", excerpt(text))
        .with_hint("give it as nvidia-smi shows it, 550.54.15, or as a branch, 550");
  }
  return *driver;
}

void set_gpus(Machine& machine, const Strings& typed, const Matrix& matrix) {
  machine.gpus.clear();
  for (const std::string& name : split(join(typed, ","), ',')) {
    const Gpu& gpu = machine.gpus.emplace_back(identify_gpu(std::string(trim(name))));
    const Version number = Version::parse(name).value_or(Version());
    if (contains(matrix.series(), number) &&
        std::ranges::count(matrix.architectures, number, &Architecture::capability) == 0) {
      throw Error(k_usage, "--gpu has taken {} too, and no GPU has that capability", name)
          .with_hint("put the toolkit's version before --gpu");
    }
    const std::string lower = lowercase(gpu.name);
    machine.jetson =
        machine.jetson || contains_text(lower, "jetson") || contains_text(lower, "orin");
  }
}

std::vector<Machine> described_machines(const MachineOptions& options, const Matrix& matrix) {
  std::vector<Machine> machines(std::max<std::size_t>(options.files.size(), 1));
  std::ranges::transform(options.files, machines.begin(), read_machine_file);
  for (Machine& machine : machines) {
    if (!options.driver.empty()) {
      machine.driver = parse_driver(options.driver);
      machine.driver_cuda.reset();
      machine.trouble.reset();
    }
    if (!options.gpus.empty()) {
      set_gpus(machine, options.gpus, matrix);
    }
  }
  return machines;
}

std::optional<Machine> machine_in_settings(const World& world) {
  const auto file = Settings(world.root, world.variables).get("machine");
  try {
    return file ? std::optional(read_machine_file(file->value)) : std::nullopt;
  } catch (const Error& error) {
    throw error.with_hint("the file is named by {}", file->origin);
  }
}

}  // namespace

Machine probe_this_machine(const World& world) {
  return probe_machine(world.root, deactivate(world.variables), world.own.program, world.reporter);
}

Judge make_judge(const World& world, const MachineOptions& options) {
  Matrix matrix = load_matrix(world.root, world.reporter);
  if (options.files.empty() && options.driver.empty() && options.gpus.empty()) {
    const auto named = machine_in_settings(world);
    return {std::move(matrix), {named ? *named : probe_this_machine(world)}, {}};
  }
  return {matrix, described_machines(options, matrix), options.files};
}

Judge quick_judge(const World& world) {
  const auto named = machine_in_settings(world);
  return {load_matrix(world.root, world.reporter),
          {named ? *named : probe_kernel(deactivate(world.variables))},
          {}};
}

}  // namespace cudaenv
