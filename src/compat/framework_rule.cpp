
#include "cudaenv/compat/rules.hpp"

namespace cudaenv {
namespace {

using Builds = std::vector<const FrameworkBuild*>;

std::string title_of(const Framework& framework, const FrameworkBuild& build) {
  return framework.name + " " +
         (framework.version.empty() ? build.versions.to : framework.version).str();
}

std::string needs_of(const FrameworkBuild& build) {
  if (build.bundled) {
    return "CUDA " + build.tested_cuda.str();
  }
  return "CUDA " + build.cuda.str() + (build.cudnn ? " with cuDNN " + build.cudnn->str() : "");
}

Finding mismatch(const Builds& builds, const Case& given) {
  const Framework& framework = given.subject.framework.value();
  const Strings needs = distinct(builds, [](auto* build) { return needs_of(*build); });
  const std::string title = title_of(framework, *builds.front());
  const std::string hint = fmt::format("`cudaenv recommend --for {}` gives a set that fits",
                                       replace_all(title, " ", "=="));
  if (builds.front()->bundled) {
    return {
        "framework-extensions", Verdict::limited,
        fmt::format("{} brings its own {}, so it runs, but it compiles no extension with CUDA {}",
                    title, enumerate(needs, "or"), given.subject.cuda.series().str()),
        hint};
  }
  return {"framework-mismatch", Verdict::limited,
          fmt::format("{} wants {}, unless you build it yourself", title, enumerate(needs, "or")),
          hint};
}

/// What keeps a build from running on this machine, whatever the toolkit.
std::optional<Finding> obstacle(const FrameworkBuild& build, const Case& given) {
  const std::string title =
      fmt::format("{} for {}", title_of(given.subject.framework.value(), build), needs_of(build));
  const Subject wheel{.cuda = build.tested_cuda, .forward = given.subject.forward};
  if (build.bundled &&
      verdict_of(judge_driver({wheel, given.machine, given.matrix})) == Verdict::incompatible) {
    return Finding{"framework-driver", Verdict::limited,
                   fmt::format("{} needs a newer driver", title),
                   "install a wheel for an older CUDA, or an older release"};
  }
  for (const Gpu& gpu : given.machine.gpus) {
    if (gpu.capability && (gpu.capability < build.oldest_gpu ||
                           (!build.from_source && !build.tested_cuda.empty() &&
                            !native_target(*gpu.capability, build.tested_cuda, given.matrix)))) {
      return Finding{"framework-gpu", Verdict::limited,
                     fmt::format("{} has no kernels for {}", title, gpu.title()),
                     "install a wheel for another CUDA, or another release"};
    }
  }
  return std::nullopt;
}

bool fits(const FrameworkBuild& build, const Case& given) {
  const Subject& subject = given.subject;
  const CudnnBuild* resolved = cudnn_build_of(subject, given.matrix);
  const Version cudnn = std::max(subject.cudnn.value_or(Version()),
                                 resolved != nullptr ? resolved->cudnn : Version());
  return build.cuda.holds(subject.cuda) &&
         (build.bundled || subject.cuda.starts_with(subject.framework.value().cuda)) &&
         (!subject.cudnn || !build.cudnn || build.cudnn->holds(cudnn));
}

}  // namespace

Builds framework_builds(const Framework& framework, const Matrix& matrix) {
  // A confirmed release goes before a newer one that is only reported.
  std::pair<bool, Version> newest;
  for (const FrameworkBuild& build : matrix.frameworks) {
    if (build.name == framework.name && build.versions.to.starts_with(framework.version)) {
      newest = std::max(newest, std::pair(build.confirmed, build.versions.to));
    }
  }
  const Version version =
      newest.second.empty() || framework.version.size() >= 2 ? framework.version : newest.second;
  return filtered(addresses_of(matrix.frameworks), [&](const FrameworkBuild* build) {
    const bool is_that_wheel = !build->bundled || build->tested_cuda.starts_with(framework.cuda);
    return build->name == framework.name && build->versions.holds(version) && is_that_wheel;
  });
}

Findings judge_framework(const Case& given) {
  if (!given.subject.framework) {
    return {};
  }
  const Framework& framework = *given.subject.framework;
  const Builds builds = framework_builds(framework, given.matrix);
  if (builds.empty()) {
    return {{"framework-unknown", Verdict::unknown,
             fmt::format("this cudaenv does not know what {} {} needs", framework.name,
                         framework.version.str()),
             "see its installation notes"}};
  }
  std::optional<Finding> trouble;
  // The build for this very series speaks first.
  Builds fitting = filtered(builds, [&](auto* build) { return fits(*build, given); });
  std::ranges::partition(fitting, [&](const FrameworkBuild* build) {
    return build->tested_cuda == given.subject.cuda.series();
  });
  for (const FrameworkBuild* build : fitting) {
    const auto own = obstacle(*build, given);
    if (!own) {
      return {
          {"framework-ok", Verdict::ok,
           fmt::format("{} has a build for {}", title_of(framework, *build), needs_of(*build))}};
    }
    trouble = trouble ? trouble : own;
  }
  const auto is_blocked = [&](const FrameworkBuild* build) {
    return build->bundled && obstacle(*build, given);
  };
  if (!trouble && std::ranges::all_of(builds, is_blocked)) {
    trouble = obstacle(*builds.front(), given);
  }
  return {trouble.value_or(mismatch(builds, given))};
}

}  // namespace cudaenv
