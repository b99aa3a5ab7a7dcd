#include "cudaenv/compat/rules.hpp"

namespace cudaenv {
namespace {

/// The last row that `version` has reached, unless it is past all that the table knows.
const Jetpack* row_reached(const Version& version, Version Jetpack::* key, const Matrix& matrix) {
  const Jetpack* reached = nullptr;
  Version newest;
  for (const Jetpack& row : matrix.jetpacks) {
    const Version& own = row.*key;
    reached = !own.empty() && own.first(version.size()) <= version ? &row : reached;
    newest = std::max(newest, own);
  }
  return version.part(0) > newest.part(0) ? nullptr : reached;
}

Finding judge_with_compat(const Jetpack& row, const std::string& title, const Version& series) {
  if (!row.compat_up_to.empty() && series <= row.compat_up_to) {
    return {"jetpack-ok", Verdict::ok,
            fmt::format("{} runs CUDA {} through cuda-compat", title, series.str())};
  }
  return {"jetpack-compat-unlisted", Verdict::limited,
          fmt::format("{} is not known to work with cuda-compat {}", title, series.str()),
          fmt::format("its own CUDA is {}", row.cuda.str())};
}

Finding judge_on(const Jetpack& row, const std::string& title, const Case& given) {
  const Version series = given.subject.cuda.series();
  if (series == row.cuda) {
    return {"jetpack-ok", Verdict::ok,
            fmt::format("CUDA {} is the version that comes with {}", series.str(), title)};
  }
  const std::string own = fmt::format("{} has CUDA {}", title, row.cuda.str());
  if (series < row.cuda) {
    return {"jetpack-newer", Verdict::limited,
            fmt::format("{}, and its cuDNN and TensorRT are not built for {}", own, series.str())};
  }
  if (row.has_compat && given.subject.forward) {
    return judge_with_compat(row, title, series);
  }
  const std::string hint = series <= row.compat_up_to && given.can_install("cuda", series)
                               ? fmt::format(
                                     "to run it with cuda-compat, run `cudaenv install {0} "
                                     "cuda-compat {0}`, and select both",
                                     series.str())
                               : "";
  if (row.has_compat && series.part(0) == row.cuda.part(0)) {
    return {"jetpack-minor-compatible", Verdict::limited,
            fmt::format("{}, and runs {} through minor-version compatibility only: it cannot "
                        "JIT-compile this toolkit's PTX",
                        own, series.str()),
            hint};
  }
  return {"jetpack-too-old", Verdict::incompatible,
          fmt::format("{}, and does not run {} (error 35)", own, series.str()), hint};
}

/// By the JetPacks that were made for the board, of which the best speaks.
Finding judge_board(const Gpu& gpu, const std::vector<Jetpack>& rows, const Case& given) {
  Findings findings;
  for (const Jetpack& row : rows) {
    const bool is_last = &row == &rows.back();
    const std::string title = fmt::format("{}JetPack for {} ({} on)", is_last ? "the last " : "a ",
                                          gpu.title(), row.jetpack.str());
    findings.insert(findings.begin(), judge_on(row, title, given));
  }
  Finding best = std::ranges::min(findings, {}, &Finding::verdict);
  if (best.verdict == Verdict::ok && rows.size() > 1) {
    return {"jetpack-unknown", Verdict::unknown,
            best.message + "; which JetPack it has is not known",
            "give it with `--jetpack VERSION`"};
  }
  return best;
}

}  // namespace

const Jetpack* jetpack_of(const Machine& machine, const Matrix& matrix) {
  if (!machine.jetson) {
    return nullptr;
  }
  if (machine.l4t || machine.jetpack) {
    return machine.jetpack ? row_reached(*machine.jetpack, &Jetpack::jetpack, matrix)
                           : row_reached(*machine.l4t, &Jetpack::l4t, matrix);
  }
  if (machine.driver) {
    // Older ones give L4T's number as the driver's.
    return row_reached(*machine.driver,
                       machine.driver->part(0) < 100 ? &Jetpack::l4t : &Jetpack::driver, matrix);
  }
  return machine.driver_cuda ? find_by(matrix.jetpacks, *machine.driver_cuda, &Jetpack::cuda)
                             : nullptr;
}

Finding judge_jetson(const Case& given) {
  const Machine& machine = given.machine;
  const Gpu gpu = machine.gpus.empty() ? Gpu() : machine.gpus.front();
  const auto is_for_board = [&](const Jetpack& row) {
    return gpu.capability && contains(row.gpus, *gpu.capability);
  };
  const auto rows = filtered(given.matrix.jetpacks, is_for_board);
  const Jetpack* row = jetpack_of(machine, given.matrix);
  // A JetPack that was never made for this board is a slip, and then the board speaks.
  if (row != nullptr && (rows.empty() || row->cuda <= rows.back().cuda)) {
    return judge_on(*row,
                    machine.jetpack ? "JetPack " + machine.jetpack->str()
                    : machine.l4t   ? "the JetPack of L4T " + machine.l4t->str()
                                    : "this driver's JetPack",
                    given);
  }
  if (row == nullptr && (rows.empty() || machine.jetpack || machine.l4t)) {
    return {"driver-not-judged", Verdict::unknown,
            "this version of cudaenv does not know this Jetson's JetPack",
            "its release notes say which toolkit it runs"};
  }
  return judge_board(gpu, rows, given);
}

}  // namespace cudaenv
