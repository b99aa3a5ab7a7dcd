#include "cudaenv/compat/rules.hpp"

namespace cudaenv {
namespace {

Finding judge_library(const OtherLibrary& library, const Case& given) {
  const std::string title = std::string(trim(library.package->title + " " + library.version.str()));
  const std::string cuda = given.subject.cuda.series().str();
  const auto rows = filtered(given.matrix.libraries, [&](const LibraryBuilds& row) {
    return row.name == library.package->name &&
           (row.versions.holds(library.version) || row.versions.from.starts_with(library.version));
  });
  const auto fitting = filtered(
      rows, [&](auto& row) { return library.is_at_hand || row.cuda.holds(given.subject.cuda); });
  const std::string hint =
      fmt::format("`cudaenv list --remote {}` shows the releases, and what each is built for",
                  library.package->name);
  if (fitting.empty() && !library.is_at_hand) {
    return rows.empty()
               ? Finding{"library-unknown", Verdict::unknown,
                         fmt::format("this version of cudaenv does not know what {} is built for",
                                     title),
                         hint}
               : Finding{"library-no-build", Verdict::limited,
                         fmt::format("{} is built for CUDA {}, not for CUDA {}", title,
                                     rows.back().cuda.str(), cuda),
                         hint};
  }
  for (const Gpu& gpu : given.machine.gpus) {
    if (!fitting.empty() && !fitting.back().newest_gpu.empty() &&
        gpu.capability > fitting.back().newest_gpu) {
      return {"library-gpu-newer", Verdict::limited,
              fmt::format("{} predates {}, and may not run on it", title, gpu.title()),
              "use a newer release"};
    }
    if (!fitting.empty() && gpu.capability && gpu.capability < fitting.back().oldest_gpu) {
      return {"library-gpu-dropped", Verdict::limited,
              fmt::format("{} needs capability {}, and does not run on {}", title,
                          fitting.back().oldest_gpu.str(), gpu.title()),
              "use an older release"};
    }
  }
  return {"library-ok", Verdict::ok, fmt::format("{} has a build for CUDA {}", title, cuda)};
}

}  // namespace

Findings judge_other_libraries(const Case& given) {
  return collect(given.subject.libraries,
                 [&](auto& library) { return judge_library(library, given); });
}

}  // namespace cudaenv
