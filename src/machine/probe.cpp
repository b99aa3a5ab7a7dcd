#include "cudaenv/machine/probe.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/os/process.hpp"
#include "cudaenv/machine/gpu_names.hpp"
#include "cudaenv/store/compilers.hpp"

namespace cudaenv {
namespace {

constexpr std::chrono::seconds k_time_limit(4);
constexpr std::uint64_t k_version_mismatch = 18;

/// A container's kernel files show every GPU of its host.
bool needs_the_driver_asked(const Machine& machine) {
  const bool all_known = std::ranges::all_of(
      machine.gpus, [](const Gpu& gpu) { return gpu.capability && gpu.confirmed; });
  if (!machine.driver) {
    return machine.trouble != Trouble::nouveau && machine.trouble != Trouble::not_loaded;
  }
  return !machine.trouble && (machine.container || machine.gpus.empty() || !all_known);
}

Gpu reported_gpu(const std::string& name, std::string_view capability) {
  const auto known = Version::parse(capability);
  return known ? Gpu{name, known} : gpu_as_reported(name);
}

struct DriverQuestions {
  const Variables& variables;
  Reporter& reporter;
  bool has_timed_out = false;

  std::optional<Machine> ask_nvml(const Path& own_program) {
    const auto library = k_own_system.uses_dlls
                             ? find_nvml_dll(variables)
                             : find_driver_library("libnvidia-ml.so.1", variables);
    std::optional<Machine> told;
    for (const Line& line :
         parse_lines(library ? run({own_program, "ask-nvml", *library}).output : "")) {
      const Strings words = line.values();
      if (line.key != k_nvml_mark || words.size() < 2) {
        continue;
      }
      Machine& machine = told ? *told : told.emplace();
      if (words[0] == "status" && parse_number(words[1]) == k_version_mismatch) {
        machine.trouble = Trouble::mismatch;
      } else if (words[0] == "driver" || words[0] == "cuda") {
        (words[0] == "driver" ? machine.driver : machine.driver_cuda) = Version::parse(words[1]);
      } else if (words[0] == "gpu") {
        machine.gpus.push_back(reported_gpu(join({words.begin() + 2, words.end()}, " "), words[1]));
      }
    }
    return told;
  }

  Machine ask_nvidia_smi() {
    Variables search = variables;
    search["PATH"] += k_list_separator + (system_root(search) / "usr/lib/wsl/lib").string();
    const auto program = find_program("nvidia-smi", search);
    // One unknown field fails the whole query, and compute_cap came late.
    for (const char* fields : {"driver_version,name,compute_cap", "driver_version,name",
                               "kmd_version,name,compute_cap"}) {
      if (!program || has_timed_out) {
        break;
      }
      const Outcome outcome =
          run({*program, fmt::format("--query-gpu={}", fields), "--format=csv,noheader"});
      if (outcome.status != 2) {
        return from_smi(outcome);
      }
    }
    return {};
  }

  static Machine from_smi(const Outcome& outcome) {
    Machine machine;
    if (std::cmp_equal(outcome.status, k_version_mismatch)) {
      machine.trouble = Trouble::mismatch;
    }
    for (const std::string& row : split(outcome.status == 0 ? trim(outcome.output) : "", '\n')) {
      if (const Strings cells = split(row, ','); cells.size() >= 2) {
        machine.driver = Version::parse(trim(cells[0]));
        machine.gpus.push_back(
            reported_gpu(std::string(trim(cells[1])), cells.size() > 2 ? trim(cells[2]) : ""));
      }
    }
    return machine;
  }

  Outcome run(const Strings& arguments) {
    reporter.detail(join(arguments, " "));
    Outcome outcome = run_process({arguments, variables, k_time_limit});
    if (outcome.timed_out) {
      has_timed_out = true;
      outcome.output.clear();
      reporter.warn(
          Error(
              k_system,
              "the driver gave no answer in {} s, so cudaenv is reading the kernel's files instead",
              k_time_limit.count())
              .with_hint("to avoid the wait, run `cudaenv machine > FILE` once and set "
                         "CUDAENV_MACHINE=FILE"));
    }
    return outcome;
  }
};

void take_over(Machine& machine, const Machine& told) {
  if (told.trouble) {
    machine.trouble = told.trouble;
  }
  if (told.gpus.empty()) {
    return;
  }
  machine.gpus = told.gpus;
  machine.driver_cuda = told.driver_cuda;
  machine.trouble.reset();
  if (!machine.jetson && !machine.driver) {
    machine.driver = told.driver;
  }
}

void add_compiler(Machine& machine, const std::string& name, const Variables& variables) {
  if (const auto program = find_program(is_folder(name) ? name + "/g++" : name, variables)) {
    const bool is_clang = contains_text(follow_links(*program).filename().string(), "clang");
    (is_clang ? machine.clang : machine.gcc) = ask_version(*program, variables);
  }
}

void add_compilers(Machine& machine, const Root& root, const Variables& variables) {
  const auto said = named_compiler(root, variables);
  const auto setting = said && said->is_setting ? find_gcc(said->name, variables) : std::nullopt;
  const bool is_named = said && !said->name.empty() && !setting;
  add_compiler(machine, is_named ? said->name : "g++", variables);
  machine.lacks_gxx = !is_named && !machine.gcc && !machine.clang;
  if (said && !setting) {
    return;
  }
  machine.found_gccs[GccRank::usual] = find_gccs(GccRank::usual, root, variables);
  for (const Compiler& other : machine.found_gccs[GccRank::other] = installed_gccs(variables)) {
    if (!machine.gcc || !machine.gcc->agrees_with(other.version)) {
      add_unique(machine.other_gccs, other.version);
    }
  }
}

}  // namespace

void add_users_compilers(Machine& machine, const Root& root, const Variables& variables) {
  const auto said = named_compiler(root, variables);
  const auto setting = said && said->is_setting ? find_gcc(said->name, variables) : std::nullopt;
  if (setting) {
    machine.gcc_setting = {said->origin, setting->version};
  }
  if (const auto own = said && !said->is_setting ? find_gcc(said->name, variables) : std::nullopt) {
    machine.build_gccs.push_back({said->origin, own->version});
  }
  if (!said || setting) {
    for (const GccRank rank : {GccRank::setting, GccRank::cxx, GccRank::managed}) {
      machine.found_gccs[rank] = find_gccs(rank, root, variables);
    }
  }
  for (const char* name : {"CC", "CXX"}) {
    // It may be "ccache g++".
    for (const std::string& word : split_words(value_of(variables, name))) {
      if (const auto gcc = word.starts_with('-') ? std::nullopt : find_gcc(word, variables)) {
        machine.build_gccs.push_back({name, gcc->version});
      }
    }
  }
}

Machine probe_machine(const Root& root, const Variables& variables, const Path& own_program,
                      Reporter& reporter) {
  Machine machine = probe_kernel(variables);
  if (needs_the_driver_asked(machine)) {
    DriverQuestions questions{variables, reporter};
    const auto told = questions.ask_nvml(own_program);
    take_over(machine, told ? *told : questions.ask_nvidia_smi());
  }
  if (!k_own_system.uses_gcc) {
    add_visual_studio(machine, variables);
    return machine;
  }
  add_compilers(machine, root, variables);
  machine.glibc = Version::parse(glibc_version());
  for (const auto& [name, program] : {std::pair("dnf", "dnf"), {"apt", "apt-cache"}}) {
    if (find_program(program, variables)) {
      machine.package_manager = name;
    }
  }
  return machine;
}

}  // namespace cudaenv
