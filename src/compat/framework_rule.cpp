#include "cudaenv/compat/wheels.hpp"

namespace cudaenv {
namespace {

bool fits(const Wheel& wheel, const Case& given) {
  const Subject& subject = given.subject;
  if (wheel.brings_cuda && !wheel.build->bundled) {
    return true;
  }
  const CudnnBuild* resolved = cudnn_build_of(subject, given.matrix);
  const Version cudnn = std::max(subject.cudnn.value_or(Version()),
                                 resolved != nullptr ? resolved->cudnn : Version());
  return wheel.cuda.holds(subject.cuda) &&
         (!subject.cudnn || !wheel.build->cudnn || wheel.build->cudnn->holds(cudnn));
}

/// Names another wheel that runs here, and for which `suits` holds.
std::string pip_hint(const Case& given, const char* virtue,
                     const std::function<bool(const Wheel&)>& suits) {
  for (const Wheel& wheel : other_wheels(given.subject.framework.value(), given.matrix)) {
    if (suits(wheel) && !obstacle_to(wheel, given)) {
      return fmt::format("{} for {} {}: {}", wheel.title(), wheel.needs(), virtue,
                         pip_advice(wheel, given.matrix, given.subject.cuda));
    }
  }
  return {};
}

Finding with_way_out(Finding obstacle, const Case& given) {
  const std::string other = pip_hint(given, "runs here", [&](const Wheel& wheel) {
    return wheel.brings_cuda || obstacle.code != "framework-driver";
  });
  obstacle.hint =
      other.empty()
          ? "no wheel that cudaenv knows runs here; try a nightly wheel or a build from source"
          : other;
  return obstacle;
}

/// Another build of the same release that goes with this toolkit, and the toolkit for this one.
std::string hints_for_mismatch(const Wheel& wheel, const Case& given, bool same_series) {
  const std::string other = pip_hint(given, "goes with this toolkit", [&](const Wheel& each) {
    return each.version == wheel.version && each.build != wheel.build && fits(each, given) &&
           (!same_series || each.own_cuda() == given.subject.cuda.series());
  });
  const std::string cuda = given.subject.framework.value().cuda.str();
  return fmt::format("`cudaenv recommend --for {}=={}{}` gives a set that fits{}",
                     wheel.build->name, wheel.version.str(),
                     cuda.empty() ? "" : "+cu" + replace_all(cuda, ".", ""),
                     other.empty() ? "" : "\n" + other);
}

Finding mismatch(const std::vector<Wheel>& wheels, const Case& given) {
  const Wheel& wheel = wheels.front();
  const std::string needs = enumerate(distinct(wheels, &Wheel::needs), "or");
  const std::string hint = hints_for_mismatch(wheel, given, false);
  if (wheel.build->bundled) {
    return {"framework-extensions", Verdict::limited,
            fmt::format(
                "{} brings its own {}, so it runs, but it cannot compile extensions with CUDA {}",
                wheel.title(), needs, given.subject.cuda.series().str()),
            hint};
  }
  return {"framework-mismatch", Verdict::limited,
          fmt::format("{} needs {}, unless you build it yourself", wheel.title(), needs), hint};
}

Findings judge_fitting(const Wheel& wheel, const Case& given) {
  const FrameworkBuild& build = *wheel.build;
  const Version series = given.subject.cuda.series();
  Findings findings{
      {"framework-ok", Verdict::ok,
       fmt::format("{} {} {}", wheel.title(),
                   wheel.brings_cuda ? "brings its own" : "has a build for", wheel.needs())}};
  if (build.bundled && series != build.tested_cuda) {
    // Before 11 a library's name holds its series.
    const bool may_fail = series < build.tested_cuda || series.part(0) < 11;
    findings = {{"framework-minor", may_fail ? Verdict::limited : Verdict::ok,
                 fmt::format("{} was built with CUDA {}, not {}: it runs on its own libraries, and "
                             "compiles extensions with a warning{}",
                             wheel.title(), build.tested_cuda.str(), series.str(),
                             may_fail ? " if they use nothing that this toolkit lacks" : ""),
                 may_fail ? hints_for_mismatch(wheel, given, true) : ""}};
  }
  if (const auto ceiling = driver_ceiling(given.machine, given.matrix);
      ceiling && *ceiling < build.ptx && !given.subject.forward) {
    findings.push_back({"framework-ptx", Verdict::limited,
                        fmt::format("parts of {} are PTX of CUDA {}, and may stop with error 222 "
                                    "on a driver that supports {}",
                                    wheel.title(), build.ptx.str(), ceiling->str()),
                        "update the driver, or use an older release"});
  }
  if (const auto& cudnn = given.subject.cudnn; wheel.brings_cuda && cudnn && cudnn->size() >= 2 &&
                                               cudnn->part(0) == build.tested_cudnn.part(0) &&
                                               cudnn->series() < build.tested_cudnn) {
    findings.push_back({"framework-cudnn", Verdict::limited,
                        fmt::format("{} brings cuDNN {}, and fails if it loads {} instead",
                                    wheel.title(), build.tested_cudnn.str(), cudnn->str()),
                        "select `cudnn none` for it"});
  }
  return findings;
}

std::optional<Finding> without_cuda(const Wheel& wheel, const Case& given) {
  const Framework& framework = given.subject.framework.value();
  const std::string system =
      given.machine.os == System::windows ? "windows" : given.machine.processor;
  const bool is_default_without = framework.cuda.empty() && contains(wheel.build->cpu_on, system);
  if (!framework.is_for_cpu && !is_default_without) {
    return std::nullopt;
  }
  const std::string other = pip_hint(given, "has it", [&](const Wheel& each) {
    return each.build->bundled || !contains(each.build->cpu_on, system);
  });
  return Finding{
      "framework-cpu", Verdict::limited,
      fmt::format("{} of {} has no CUDA",
                  is_default_without ? "on " + system + ", pip's default wheel" : "that wheel",
                  wheel.title()),
      other};
}

Finding unknown_build(const Case& given) {
  const Framework& framework = given.subject.framework.value();
  Framework any = framework;
  any.cuda = {};
  const bool knows_release = !framework.version.empty() && !wheels_of(any, given.matrix).empty();
  return {
      "framework-unknown", Verdict::unknown,
      knows_release
          ? fmt::format("this version of cudaenv knows no wheel of {} {} for CUDA {}",
                        framework.name, framework.version.str(), framework.cuda.str())
          : fmt::format("this version of cudaenv does not know what {} {} needs", framework.name,
                        framework.version.empty() ? "in that range" : framework.version.str()),
      "see its installation notes"};
}

Findings judge_wheels(const Case& given) {
  const std::vector<Wheel> wheels = wheels_of(given.subject.framework.value(), given.matrix);
  if (wheels.empty()) {
    return {unknown_build(given)};
  }
  if (given.machine.jetson && !wheels.front().build->from_source) {
    return {{"framework-unknown", Verdict::unknown,
             fmt::format("a Jetson needs a wheel of {} that was built for its JetPack, and those "
                         "are not checked",
                         wheels.front().build->name),
             "NVIDIA's pages for Jetson list them"}};
  }
  if (auto finding = without_cuda(wheels.front(), given)) {
    return {*finding};
  }
  const auto fitting = filtered(wheels, [&](const Wheel& wheel) { return fits(wheel, given); });
  const auto is_clear = [&](const Wheel& wheel) { return !obstacle_to(wheel, given); };
  if (const Wheel* wheel = find_first(fitting, is_clear)) {
    return judge_fitting(*wheel, given);
  }
  if (fitting.empty() && std::ranges::any_of(wheels, is_clear)) {
    return {mismatch(wheels, given)};
  }
  const Wheel& nearest = fitting.empty() ? wheels.front() : fitting.front();
  return {with_way_out(obstacle_to(nearest, given).value(), given)};
}

}  // namespace

Findings judge_framework(const Case& given) {
  const std::optional<Framework>& framework = given.subject.framework;
  Findings findings = framework ? judge_wheels(given) : Findings();
  if (framework && framework->lacks_gpu_suffix) {
    findings.push_back({"framework-cpu", Verdict::limited,
                        "before 1.15, the package `tensorflow` has no CUDA",
                        fmt::format("`pip install tensorflow-gpu=={}`", framework->version.str())});
  }
  return findings;
}

}  // namespace cudaenv
