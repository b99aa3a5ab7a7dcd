#include "cudaenv/commands/commands.hpp"
#include "cudaenv/compat/arch_flags.hpp"
#include "cudaenv/manage/report/recommend.hpp"
#include "cudaenv/model/architectures.hpp"

namespace cudaenv::commands {
namespace {

void show_flags(const ArchFlags& flags, std::vector<Strings> rows, const std::vector<Json>& gpus,
                const std::string& format, Context& context) {
  const auto& [nvcc, cmake, torch] = flags;
  if (!context.json && !format.empty()) {
    context.console.print(
        Strings{nvcc, cmake,
                torch}[parse_named<std::size_t>("format", format, {"nvcc", "cmake", "torch"})]);
    return;
  }
  rows.insert(rows.end(), {{"nvcc", nvcc},
                           {"CMake", fmt::format("-DCMAKE_CUDA_ARCHITECTURES='{}'", cmake)},
                           {"PyTorch", fmt::format("TORCH_CUDA_ARCH_LIST='{}'", torch)}});
  context.show({{"cmake", cmake}, {"nvcc", nvcc}, {"torch", torch}, {"gpus", gpus}},
               tabulate(rows));
}

}  // namespace

void arch(const ArchOptions& options, Context& context) {
  const Judge judge = make_judge(context, options.machine);
  const bool pin_decides =
      options.specs.empty() &&

      std::ranges::all_of(judge.machines(), [](const Machine& each) { return each.gpus.empty(); });
  if (const Strings pinned = pin_decides ? select(context).architectures : Strings();
      !pinned.empty()) {
    const Variables flags = architecture_variables(pinned);
    show_flags({flags.at("NVCC_GENCODE"), flags.at("CUDAARCHS"), flags.at("TORCH_CUDA_ARCH_LIST")},
               {{"The pin", "arch " + join(pinned, " ")}}, {}, options.format, context);
    return;
  }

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
  show_flags(arch_flags(targets), rows, entries, options.format, context);
}

}  // namespace cudaenv::commands
