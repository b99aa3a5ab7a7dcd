#include "cudaenv/resolve/workload.hpp"

namespace cudaenv {
namespace {

Version installed_version(const Python& python, const std::string& folder) {
  for (const std::string& entry : list_directory(python.find(folder).parent_path())) {
    if (const auto package =
            contains_text(entry, folder + "-") ? distribution_in(entry) : std::nullopt) {
      return package->version;
    }
  }
  return {};
}

/// The newest among those that the package brings; empty if it has none.
Version own_ptxas(const Path& folder) {
  Version newest;
  for (const char* place : {"backends/nvidia/bin", "third_party/cuda/bin"}) {
    for (const std::string& name : list_directory(folder / place, "ptxas")) {
      look_into_elf(folder / place / name, [&](const Elf& elf) {
        newest = std::max(
            newest, leading_version(constant_after(elf, "Cuda compilation tools, release ", 8)));
      });
    }
  }
  return newest;
}

std::vector<Version> capabilities_of(const Judge& judge) {
  const auto known = filtered(judge.machines().front().gpus,
                              [](auto& each) { return each.capability.has_value(); });
  return distinct(known, [](const Gpu& each) { return each.capability.value(); });
}

void add_limit(Workload& workload, const PythonModule& module, Claim claim, const Version& cuda,
               const std::string& why) {
  workload.limits.push_back(
      {.claim = claim,
       .version = cuda,
       .trust = Trust::installed,
       .evidence = {"the Python environment", 0,
                    fmt::format("{}, which needs CUDA {}{}", module.title, cuda.str(), why)}});
}

void add_ptxas_limits(Workload& workload, const PythonModule& module, const Judge& judge) {
  const Python& python = workload.python.value();
  const Version own = own_ptxas(python.find(module.folders.front()));
  for (const Version& gpu : own.empty() ? std::vector<Version>() : capabilities_of(judge)) {
    const Architecture* row = find_by(judge.matrix().architectures, gpu, &Architecture::capability);
    if (row == nullptr || row->first <= own) {
      continue;
    }
    workload.ptxas_variable = module.ptxas_variable;
    add_limit(
        workload, module, Claim::at_least, row->first,
        fmt::format(" or later, because its own ptxas does not support sm_{}", target_number(gpu)));
    if (installed_version(python, module.folders.front()) < module.has_ceiling_below) {
      add_limit(workload, module, Claim::at_most, module.ceiling, " or earlier");
    }
  }
}

}  // namespace

void add_limits(Workload& workload, const LazyJudge& judge) {
  for (const PythonModule* module : workload.modules) {
    for (const auto& [capability, cuda] : module->floors) {
      for (const Version& gpu : capabilities_of(judge())) {
        if (gpu.starts_with(capability)) {
          add_limit(workload, *module, Claim::at_least, cuda,
                    " or later for sm_" + target_number(gpu));
        }
      }
    }
    if (!module->same_series_from.empty()) {
      const Version torch = cuda_of_torch(workload.python.value());
      for (const Claim claim : torch >= module->same_series_from
                                   ? std::vector{Claim::at_least, Claim::at_most}
                                   : std::vector<Claim>()) {
        add_limit(workload, *module, claim, torch, " to match its torch");
      }
    }
    if (!module->ptxas_variable.empty()) {
      add_ptxas_limits(workload, *module, judge());
    }
  }
}

}  // namespace cudaenv
