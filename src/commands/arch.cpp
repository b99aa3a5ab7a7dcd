#include "cudaenv/commands/judging.hpp"
#include "cudaenv/compat/arch_flags.hpp"

namespace cudaenv::commands {
namespace {

struct Targeted {
  Gpu gpu;
  Version target;
};

std::vector<Targeted> targets_for(const Version& cuda, const Judge& judge, const Context& context) {
  std::vector<Targeted> targeted;
  bool any_gpu = false;
  for (const Machine& machine : judge.machines()) {
    for (const Gpu& gpu : machine.gpus) {
      any_gpu = any_gpu || gpu.capability;
      if (const auto target =
              gpu.capability ? target_for(*gpu.capability, cuda, judge.matrix()) : std::nullopt) {
        targeted.push_back({gpu, *target});
      } else {
        context.console.warn(gpu.capability
                                 ? Error("CUDA {} cannot compile for {}", cuda.str(), gpu.title())
                                 : Error("cudaenv does not know the GPU {}", excerpt(gpu.name)));
      }
    }
  }
  if (!any_gpu) {
    throw Error("there is no known GPU to compile for")
        .with_hint("name one: `cudaenv arch --gpu \"RTX 4090\"`, or `--gpu 8.9`");
  }
  if (targeted.empty()) {
    throw Error("CUDA {} has dropped every one of these GPUs", cuda.str())
        .with_hint("`cudaenv recommend` gives a toolkit that has not")
        .as(Failure::incompatible);
  }
  return targeted;
}

}  // namespace

void arch(const ArchOptions& options, Context& context) {
  const Judge judge(context, options.machine);
  const Version cuda = judge.subject_named(options.specs).cuda;
  std::vector<Version> targets;
  std::vector<Json> entries;
  std::vector<Strings> rows;
  for (const auto& [gpu, target] : targets_for(cuda, judge, context)) {
    const bool native = target.part(0) == gpu.capability.value().part(0);
    const std::string name = "sm_" + target_number(target);
    targets.push_back(target);
    add_unique(rows, {gpu.title(), name + (native ? "" : ", by PTX JIT")});
    entries.push_back(Json::object({{"name", gpu.name},
                                    {"compute_capability", gpu.capability},
                                    {"target", name},
                                    {"native", native}}));
  }
  const ArchFlags flags = arch_flags(targets);
  const std::map<std::string, std::string> formats{
      {"nvcc", flags.nvcc}, {"cmake", flags.cmake}, {"torch", flags.torch}};
  if (options.json) {
    Json::Fields fields(formats.begin(), formats.end());
    fields.emplace_back("gpus", Json::array(entries));
    context.console.print(Json::object(fields).str());
  } else if (formats.contains(options.format)) {
    context.console.print(formats.at(options.format));
  } else if (options.format.empty()) {
    rows.insert(rows.end(), {{"nvcc", flags.nvcc},
                             {"CMake", fmt::format("-DCMAKE_CUDA_ARCHITECTURES='{}'", flags.cmake)},
                             {"PyTorch", fmt::format("TORCH_CUDA_ARCH_LIST='{}'", flags.torch)}});
    context.console.print(table(rows));
  } else {
    throw Error("there is no format {}", excerpt(options.format))
        .with_hint("the formats are nvcc, cmake and torch")
        .as(Failure::usage);
  }
}

}  // namespace cudaenv::commands
