
#include "cudaenv/compat/rules.hpp"

namespace cudaenv {
namespace {

std::vector<const CudnnBuild*> builds_of(const Version& cudnn, const Matrix& matrix) {
  return filtered(addresses_of(matrix.cudnn),
                  [&](const CudnnBuild* each) { return each->cudnn.agrees_with(cudnn); });
}

std::string ways_out(const Case& given, const std::vector<const CudnnBuild*>& builds) {
  const Version& cuda = given.subject.cuda;
  const Version& cudnn = given.subject.cudnn.value();
  Strings ways;
  // Of the same major if there is one, and else the newest.
  const CudnnBuild* other = nullptr;
  for (const CudnnBuild& build : given.matrix.cudnn) {
    const bool keeps_major = other == nullptr || other->cudnn.part(0) != cudnn.part(0) ||
                             build.cudnn.part(0) == cudnn.part(0);
    if (cuda.starts_with(build.cuda) && keeps_major && given.can_install("cudnn", build.cudnn)) {
      other = &build;
    }
  }
  if (other != nullptr) {
    ways.push_back(fmt::format("to keep CUDA {0}, use cuDNN {1}: `cudaenv install cudnn {1}`",
                               cuda.series().str(), other->cudnn.str()));
  }
  const CudnnBuild* usual = std::ranges::max(
      builds, {}, [](const CudnnBuild* build) { return std::pair(!build->rare, build->cuda); });
  ways.push_back(
      given.can_install("cuda", usual->cuda) && given.can_install("cudnn", cudnn)
          ? fmt::format("to keep cuDNN {0}, use CUDA {1}: `cudaenv install {1} cudnn {0}`",
                        cudnn.str(), usual->cuda.str())
          : fmt::format(
                "cuDNN {} goes with CUDA {}; your source lacks one of them, or its compiler",
                cudnn.str(), usual->cuda.str()));
  return join(ways, "\n");
}

}  // namespace

const CudnnBuild* cudnn_build_of(const Subject& subject, const Matrix& matrix) {
  const CudnnBuild* newest = nullptr;
  for (const CudnnBuild* build :
       subject.cudnn ? builds_of(*subject.cudnn, matrix) : std::vector<const CudnnBuild*>()) {
    newest = subject.cuda.starts_with(build->cuda) ? build : newest;
  }
  return newest;
}

Findings judge_cudnn(const Case& given) {
  const Subject& subject = given.subject;
  if (!subject.cudnn) {
    return {};
  }
  const std::string cuda = subject.cuda.series().str();
  if (const CudnnBuild* build = cudnn_build_of(subject, given.matrix);
      build != nullptr || subject.cudnn_is_at_hand) {
    return {{"cudnn-ok", Verdict::ok,
             fmt::format("cuDNN {} has a build for CUDA {}",
                         (build != nullptr ? build->cudnn : *subject.cudnn).str(), cuda)}};
  }
  const std::vector<const CudnnBuild*> builds = builds_of(*subject.cudnn, given.matrix);
  if (builds.empty() || subject.cudnn->empty() ||
      !contains(given.matrix.series(), subject.cuda.series())) {
    return {{"cudnn-unknown", Verdict::unknown,
             fmt::format("this version of cudaenv knows of no such cuDNN for CUDA {}", cuda),
             "`cudaenv list --remote cudnn` shows the releases"}};
  }
  // From CUDA 11 a build for one series is known to run on later ones of its major.
  const bool certain = std::ranges::all_of(builds, [&](const CudnnBuild* build) {
    return build->build_confirmed &&
           (build->cuda.part(0) < 11 || build->cuda.part(0) != subject.cuda.part(0));
  });
  std::vector<Version> built_for = distinct(builds, &CudnnBuild::cuda);
  std::ranges::sort(built_for);
  return {{"cudnn-no-build", certain ? Verdict::incompatible : Verdict::limited,
           fmt::format("cuDNN {} was built for CUDA {}, not for CUDA {}", subject.cudnn->str(),
                       enumerate(to_strings(built_for)), cuda),
           ways_out(given, builds)}};
}

}  // namespace cudaenv
