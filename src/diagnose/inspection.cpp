#include "cudaenv/diagnose/inspection.hpp"

#include "cudaenv/compat/arch_flags.hpp"

namespace cudaenv {
namespace {

std::string rebuild_hint(const Version& gpu, const Case& given) {
  std::vector<Version> toolkits = given.matrix.series();
  if (!given.subject.cuda.empty()) {
    toolkits.insert(toolkits.begin(), given.subject.cuda);
  }
  for (const Version& cuda : toolkits) {
    if (const auto target = native_target(gpu, cuda, given.matrix)) {
      return fmt::format("rebuild with {}{}", arch_flags({*target}).nvcc,
                         cuda == given.subject.cuda
                             ? ""
                             : ", with a toolkit that has that target (`cudaenv recommend`)");
    }
  }
  return "rebuild with a newer toolkit";
}

bool driver_reads_ptx(const Binary& binary, const Case& given) {
  const auto ceiling = driver_ceiling(given.machine, given.matrix);
  const auto row = given.matrix.cuda_for_ptx.find(binary.newest_ptx);
  return !ceiling || row == given.matrix.cuda_for_ptx.end() || row->second <= *ceiling;
}

Finding judge_gpu(const Gpu& gpu, const Binary& binary, const Case& given) {
  if (!gpu.capability) {
    return {"gpu-unknown", Verdict::unknown,
            fmt::format("cudaenv does not know the GPU {}", excerpt(gpu.name)),
            "give its capability with `--gpu`"};
  }
  if (const auto code = best_for(*gpu.capability, binary.machine_code, false)) {
    return {"code-native", Verdict::ok,
            fmt::format("{} runs the sm_{} machine code", gpu.title(), code->number())};
  }
  const std::string hint = rebuild_hint(*gpu.capability, given);
  const Verdict refusal = gpu.confirmed ? Verdict::incompatible : Verdict::limited;
  const auto ptx = best_for(*gpu.capability, binary.ptx, true);
  if (!ptx) {
    return {"code-none", refusal,
            fmt::format("nothing in it runs on {}: \"no kernel image is available\"", gpu.title()),
            hint};
  }
  if (!driver_reads_ptx(binary, given)) {
    return {"code-ptx-too-new", refusal,
            fmt::format("{} would need the driver to compile the PTX, but the driver cannot "
                        "compile PTX {} (error 222)",
                        gpu.title(), binary.newest_ptx.str()),
            hint};
  }
  return {"code-jit", Verdict::limited,
          fmt::format("{} runs it by JIT from compute_{}: the driver compiles it, so speed and "
                      "rounding can differ",
                      gpu.title(), ptx->number()),
          hint};
}

}  // namespace

Findings judge_code(const Binary& binary, const Case& given) {
  if (binary.machine_code.empty() && binary.ptx.empty()) {
    return {{"code-absent", Verdict::ok, "it has no device code of its own"}};
  }
  if (given.machine.gpus.empty()) {
    return {{"gpu-unknown", Verdict::unknown, "there is no GPU to check it against",
             "name one with `--gpu`"}};
  }
  Findings findings =
      distinct(given.machine.gpus, [&](const Gpu& gpu) { return judge_gpu(gpu, binary, given); });
  if (std::ranges::min(findings, {}, &Finding::verdict).verdict != Verdict::incompatible) {
    for (Finding& finding : findings) {
      finding.verdict = std::min(finding.verdict, Verdict::limited);
    }
  }
  return findings;
}

}  // namespace cudaenv
