#include "cudaenv/commands/commands.hpp"
#include "cudaenv/compat/arch_flags.hpp"
#include "cudaenv/manage/report/recommend.hpp"

namespace cudaenv::commands {

void arch(const ArchOptions& options, Context& context) {
  const Judge judge = make_judge(context, options.machine);
  const Version cuda = subject_named(parse_specs(options.specs), judge, context).cuda;
  std::vector<Version> targets;
  std::vector<Json> entries;
  std::vector<Strings> rows;
  for (const auto& [gpu, target] : usable_targets(cuda, judge, context)) {
    const bool native = target->part(0) == gpu.capability.value().part(0);
    const std::string name = "sm_" + target_number(targets.emplace_back(*target));
    add_unique(rows, {gpu.title(), name + (native ? "" : ", by PTX JIT")});
    entries.push_back(Json::object({{"name", gpu.name},
                                    {"compute_capability", gpu.capability},
                                    {"target", name},
                                    {"native", native}}));
  }
  const auto [nvcc, cmake, torch] = arch_flags(targets);
  if (!context.json && !options.format.empty()) {
    context.console.print(Strings{
        nvcc, cmake,
        torch}[parse_named<std::size_t>("format", options.format, {"nvcc", "cmake", "torch"})]);
    return;
  }
  rows.insert(rows.end(), {{"nvcc", nvcc},
                           {"CMake", fmt::format("-DCMAKE_CUDA_ARCHITECTURES='{}'", cmake)},
                           {"PyTorch", fmt::format("TORCH_CUDA_ARCH_LIST='{}'", torch)}});
  context.show({{"cmake", cmake}, {"nvcc", nvcc}, {"torch", torch}, {"gpus", entries}},
               tabulate(rows));
}

}  // namespace cudaenv::commands
