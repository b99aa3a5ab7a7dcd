#include "cudaenv/manage/machines.hpp"

#include "cudaenv/machine/gpu_names.hpp"
#include "cudaenv/machine/pasted_machine.hpp"
#include "cudaenv/machine/probe.hpp"
#include "cudaenv/manage/source_probe.hpp"
#include "cudaenv/model/platform.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {
namespace {

Version parse_number_of(const char* option, const std::string& text, const char* example) {
  const auto version = Version::parse(replace_all(lowercase(trim(text)), "r", ""));
  if (!version) {
    throw Error(k_usage, "{}: {} is not a version", option, excerpt(text))
        .with_hint("write it like {}", example);
  }
  return *version;
}

std::string label_of(const std::string& file) {
  return file == "-" ? "standard input" : printable(file.substr(0, file.find('\n')));
}

void set_gpus(Machine& machine, const Strings& typed, const Matrix& matrix) {
  machine.gpus.clear();
  for (const std::string& name : split(join(typed, ","), ',')) {
    const Gpu* same = find_by(machine.gpus, std::string(trim(name)), &Gpu::name);
    machine.gpus.push_back(same != nullptr ? *same : identify_gpu(std::string(trim(name))));
    const Version number = Version::parse(name).value_or(Version());
    if (contains(matrix.series(), number) &&
        std::ranges::count(matrix.architectures, number, &Architecture::capability) == 0) {
      throw Error(k_usage, "--gpu read {} as a compute capability, but no GPU has that one", name)
          .with_hint("put the toolkit's version before --gpu");
    }
  }
}

/// `given` is a file's name or, where there is no such file, the text itself.
Machine described_by(const std::string& given, const std::optional<std::string>& content) {
  if (content || contains(given, '\n')) {
    return parse_description(content.value_or(given), content ? label_of(given) : "the text given");
  }
  const auto pasted =
      contains(given, ' ') && !contains(given, '/')
          ? unless_failing([&] { return std::optional(parse_description(given, "")); })
          : std::nullopt;
  return pasted ? *pasted
                : throw Error(k_bad_machine_file, "there is no such machine file")
                      .with_hint(
                          "create one with `cudaenv machine`, or save the output of `nvidia-smi`")
                      .in(given);
}

Machine read_description(const std::string& given, const World& world) {
  const bool is_readable = given == "-" || is_present(given);
  return described_by(
      given,
      is_readable
          ? std::optional(open_or_prompt(given, "description", world).read_up_to(k_paste_limit + 1))
          : std::nullopt);
}

void add_named_processor(Machine& machine, const World& world) {
  const Platform* platform = find_platform(value_of(world.variables, "CUDAENV_PLATFORM"));
  if (machine.processor.empty() && platform != nullptr) {
    const std::string& triplet = platform->debian_triplet;
    machine.processor = replace_all(triplet.substr(0, triplet.find('-')), "powerpc", "ppc");
  }
}

std::vector<Machine> described_machines(const MachineOptions& options, const Matrix& matrix,
                                        const World& world) {
  std::vector<Machine> machines(std::max<std::size_t>(options.files.size(), 1));
  std::ranges::transform(options.files, machines.begin(),
                         [&](const std::string& file) { return read_description(file, world); });
  for (Machine& machine : machines) {
    if (!options.gpus.empty()) {
      set_gpus(machine, options.gpus, matrix);
    }
    if (!options.jetpack.empty()) {
      machine.jetpack = parse_number_of("--jetpack", options.jetpack, "6.2");
    }
    add_named_processor(machine, world);
    notice_jetson(machine);
    if (!options.driver.empty()) {
      machine.driver =
          parse_number_of("--driver", options.driver, "550.54.15, or as a branch, 550");
      machine.driver_cuda.reset();
      machine.trouble.reset();
      if (!machine.jetson) {
        failing_in("--driver", [&] { require_driver_version(*machine.driver); });
      }
    }
  }
  return machines;
}

std::optional<Machine> machine_in_settings(const World& world) {
  const auto file = Settings(world.root, world.variables).get("machine");
  try {
    if (!file) {
      return std::nullopt;
    }
    // A pasted text can be too long to try as a name. A prompt must not wait on a pipe.
    const std::string& given = file->value;
    const bool is_a_name = given.find_first_of(" \n") == given.npos || is_present(given);
    return described_by(given, is_a_name ? read_file(given, k_paste_limit + 1) : std::nullopt);
  } catch (const Error& error) {
    throw error.with_hint("the file is named by {}{}", file->origin,
                          file->origin == setting_variable(file->key)
                              ? ""
                              : "; to remove that setting, run `cudaenv config unset machine`");
  }
}

}  // namespace

Machine probe_this_machine(const World& world) {
  return probe_machine(world.root, deactivate(world.variables), world.own.program, world.reporter);
}

Judge make_judge(const World& world, const MachineOptions& options) {
  Matrix matrix = load_matrix(world.root, world.reporter);
  const IsOffered is_offered = [source = std::make_shared<SourceProbe>(world)](auto& package,
                                                                               auto& release) {
    return source->may_have(package, release);
  };
  if (options.empty()) {
    const auto named = machine_in_settings(world);
    Machine machine = named ? *named : probe_this_machine(world);
    add_named_processor(machine, world);
    add_users_compilers(machine, world.root, deactivate(world.variables));
    return {std::move(matrix), {machine}, {}, is_offered};
  }
  return {matrix, described_machines(options, matrix, world), collect(options.files, label_of),
          is_offered};
}

LazyJudge lazy_judge(const World& world) {
  return [&world, judge = std::make_shared<std::optional<Judge>>()]() -> const Judge& {
    return *judge ? **judge : judge->emplace(make_judge(world));
  };
}

Judge quick_judge(const World& world) {
  const auto named = machine_in_settings(world);
  return {load_matrix(world.root, world.reporter),
          {named ? *named : probe_kernel(deactivate(world.variables))},
          {}};
}

}  // namespace cudaenv
