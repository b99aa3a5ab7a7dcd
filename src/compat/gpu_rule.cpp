
#include "cudaenv/compat/rules.hpp"

namespace cudaenv {
namespace {

/// One GPU's finding, which is `incompatible` where that GPU certainly cannot be used.
using GpuFinding = std::optional<Finding>;

Verdict refusal(bool certain) { return certain ? Verdict::incompatible : Verdict::limited; }

const Architecture* architecture_of(const Version& capability, const Matrix& matrix) {
  return find_by(matrix.architectures, capability, &Architecture::capability);
}

/// The oldest series with machine code for the GPU.
std::optional<Version> first_native_toolkit(const Version& capability, const Matrix& matrix) {
  std::optional<Version> first;
  for (const Version& series : matrix.series()) {
    first = native_target(capability, series, matrix) ? series : first;
  }
  return first;
}

std::string named(const Gpu& gpu) {
  return gpu.name.empty() ? gpu.title()
                          : fmt::format("{} ({})", gpu.name, gpu.capability.value().str());
}

GpuFinding dropped_by_driver(const Gpu& gpu, const Case& given) {
  const Generation* generation = given.matrix.generation_of(gpu.capability.value());
  const auto& driver = given.machine.driver;
  if (generation == nullptr || !driver || *driver < generation->dropped_in ||
      given.machine.jetson) {
    return std::nullopt;
  }
  return Finding{"gpu-not-driven", refusal(gpu.confirmed),
                 fmt::format("driver {} no longer supports {}", driver->str(), named(gpu)),
                 fmt::format("the last driver branch for {} is {}", generation->name,
                             generation->last_branch.str())};
}

GpuFinding dropped_by_toolkit(const Gpu& gpu, const Case& given) {
  const std::vector<Version> targets = given.matrix.targets_of(given.subject.cuda);
  if (targets.empty() || gpu.capability >= targets.front()) {
    return std::nullopt;
  }
  const Architecture* own = architecture_of(gpu.capability.value(), given.matrix);
  // Where the last toolkit is disputed, it is so by one release within its major.
  const bool disputed =
      own != nullptr && !own->confirmed && own->last.part(0) == given.subject.cuda.part(0);
  return Finding{
      "gpu-dropped", refusal(gpu.confirmed && !disputed),
      fmt::format("CUDA {} no longer supports {}", given.subject.cuda.str(), named(gpu)),
      own != nullptr ? fmt::format("the last toolkit for it is CUDA {}", own->last.str()) : ""};
}

GpuFinding dropped_by_cudnn(const Gpu& gpu, const Case& given) {
  const CudnnBuild* build = cudnn_build_of(given.subject, given.matrix);
  if (build == nullptr || gpu.capability >= build->oldest_gpu) {
    return std::nullopt;
  }
  std::string hint = "no cuDNN that can be installed for this toolkit runs on it";
  for (const CudnnBuild& other : given.matrix.cudnn) {
    if (given.subject.cuda.starts_with(other.cuda) && gpu.capability >= other.oldest_gpu &&
        given.can_install("cudnn", other.cudnn)) {
      hint = fmt::format("the last cuDNN for it is {0}: `cudaenv install cudnn {0}`",
                         other.cudnn.str());
    }
  }
  const Version& asked = given.subject.cudnn.value();
  const bool certain = gpu.confirmed && build->floor_confirmed &&
                       (asked.size() < 3 || asked >= build->confirmed_from);
  return Finding{"cudnn-gpu-dropped", refusal(certain),
                 fmt::format("cuDNN {} needs capability {} and does not run on {}",
                             build->cudnn.str(), build->oldest_gpu.str(), named(gpu)),
                 hint};
}

Finding jit_only(const Gpu& gpu, const Case& given) {
  const auto first = first_native_toolkit(gpu.capability.value(), given.matrix);
  return {
      "gpu-jit-only", Verdict::limited,
      fmt::format(
          "CUDA {} predates {}, which runs its code by PTX JIT only: the first start is slow, and "
          "libraries with no PTX fail",
          given.subject.cuda.str(), named(gpu)),
      first ? fmt::format("CUDA {} or later has native code for it", first->str()) : ""};
}

GpuFinding newer_than_driver(const Gpu& gpu, const Case& given) {
  const Architecture* own = architecture_of(gpu.capability.value(), given.matrix);
  const auto ceiling = driver_ceiling(given.machine, given.matrix);
  if (own == nullptr || !ceiling || own->first <= *ceiling || !given.machine.driver ||
      given.machine.jetson) {
    return std::nullopt;
  }
  return Finding{"gpu-newer-than-driver", Verdict::limited,
                 fmt::format("driver {} predates {} and may not support it",
                             given.machine.driver->str(), named(gpu)),
                 fmt::format("use a driver that supports CUDA {} or later", own->first.str())};
}

GpuFinding newer_than_cudnn(const Gpu& gpu, const Case& given) {
  const CudnnBuild* build = cudnn_build_of(given.subject, given.matrix);
  if (build == nullptr || build->newest_gpu.empty() ||
      gpu.capability.value().part(0) <= build->newest_gpu.part(0)) {
    return std::nullopt;
  }
  return Finding{"cudnn-gpu-newer", Verdict::limited,
                 fmt::format("cuDNN {} predates {}; it may start slowly or find no kernel",
                             build->cudnn.str(), named(gpu)),
                 "use a newer cuDNN"};
}

Finding how_it_runs(const Gpu& gpu, const Version& target, const Case& given) {
  const Version& cuda = given.subject.cuda;
  const Version usual = given.matrix.default_target_of(cuda);
  if (given.subject.has_compiler && gpu.capability < usual) {
    return {"gpu-below-default-target", Verdict::limited,
            fmt::format("nvcc {} builds for sm_{} by default, and such code fails with \"no kernel "
                        "image\" on {}",
                        cuda.series().str(), target_number(usual), named(gpu)),
            fmt::format("build with -arch=sm_{}", target_number(target))};
  }
  return {"gpu-native", Verdict::ok,
          fmt::format("{} runs native code, sm_{}{}", named(gpu), target_number(target),
                      target == gpu.capability ? ""
                                               : ", because this nvcc does not support sm_" +
                                                     target_number(gpu.capability.value()))};
}

/// The first finding says whether the GPU can be used.
Findings judge_one(const Gpu& gpu, const Case& given) {
  if (!gpu.capability) {
    return {{"gpu-unknown", Verdict::unknown,
             fmt::format("cudaenv does not know the GPU {}", excerpt(gpu.name)),
             "give its compute capability, as in `--gpu 8.6`"}};
  }
  for (const auto reason : {dropped_by_driver, dropped_by_toolkit, dropped_by_cudnn}) {
    if (auto finding = reason(gpu, given)) {
      return {*finding};
    }
  }
  const auto target = native_target(*gpu.capability, given.subject.cuda, given.matrix);
  Findings findings{target ? how_it_runs(gpu, *target, given) : jit_only(gpu, given)};
  for (const GpuFinding& doubt :
       {newer_than_driver(gpu, given), target ? newer_than_cudnn(gpu, given) : std::nullopt}) {
    if (doubt) {
      findings.push_back(*doubt);
    }
  }
  return findings;
}

}  // namespace

std::optional<Version> native_target(const Version& capability, const Version& cuda,
                                     const Matrix& matrix) {
  std::optional<Version> best;
  for (const Version& target : matrix.targets_of(cuda)) {
    if (target == capability || (target.part(0) == capability.part(0) && target < capability &&
                                 !architecture_of(target, matrix)->own_only)) {
      best = target;
    }
  }
  return best;
}

Findings judge_gpus(const Case& given) {
  Findings findings;
  // Of a toolkit with no row, nothing says which GPUs it has dropped.
  if (!contains(given.matrix.series(), given.subject.cuda.series())) {
    return findings;
  }
  Strings usable_indices;
  Strings usable_names;
  const std::vector<Gpu>& gpus = given.machine.gpus;
  const std::vector<Gpu> kinds = distinct(gpus);
  const std::vector<Findings> judged =
      collect(kinds, [&](auto& gpu) { return judge_one(gpu, given); });
  for (std::size_t index = 0; index < gpus.size(); ++index) {
    const Findings& own =
        judged.at(static_cast<std::size_t>(find_by(kinds, gpus[index]) - kinds.data()));
    if (own.front().verdict != Verdict::incompatible) {
      usable_indices.push_back(std::to_string(index));
      add_unique(usable_names, gpus[index].title());
    }
    for (const Finding& finding : own) {
      add_unique(findings, finding);
    }
  }
  if (!usable_indices.empty() && usable_indices.size() < gpus.size()) {
    for (Finding& finding : findings) {
      finding.verdict = std::min(finding.verdict, Verdict::limited);
    }
    findings.push_back({"gpu-subset", Verdict::limited,
                        fmt::format("only {} can be used", enumerate(usable_names)),
                        fmt::format("set CUDA_DEVICE_ORDER=PCI_BUS_ID CUDA_VISIBLE_DEVICES={}",
                                    join(usable_indices, ","))});
  }
  return findings;
}

}  // namespace cudaenv
