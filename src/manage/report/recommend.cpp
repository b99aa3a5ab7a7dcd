#include "cudaenv/manage/report/recommend.hpp"

#include "cudaenv/catalog/known_releases.hpp"
#include "cudaenv/compat/wheels.hpp"
#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/manage/source_probe.hpp"

namespace cudaenv {
namespace {

std::optional<Version> newest_release(const std::vector<Version>& series,
                                      const std::vector<Version>& releases) {
  for (const Version& wanted : series) {
    Version newest;
    for (const Version& release : releases) {
      newest = release.starts_with(wanted) ? std::max(newest, release.first(3)) : newest;
    }
    if (!newest.empty()) {
      return newest;
    }
  }
  return std::nullopt;
}

std::vector<Version> toolkits_to_consider(const Specs& specs, const KnownReleases& known,
                                          const Matrix& matrix) {
  std::vector<Version> releases = known.versions_of("cuda", {});
  // A newer matrix may know a series that the catalog does not.
  for (const Version& series : matrix.series()) {
    if (series >= std::ranges::min(releases)) {
      releases.push_back(series);
    }
  }

  if (const Request* request = find_request(specs, toolkit_package())) {
    std::erase_if(releases,
                  [&](const Version& release) { return !release.starts_with(request->version()); });
  }
  return releases;
}

std::string framework_at_hand(const Matrix& matrix, const World& world) {
  for (const char* name : {"torch", "tensorflow", "jax"}) {
    if (const auto found = installed_framework(name, world);
        found && !found->is_for_cpu && !wheels_of(*found, matrix).empty()) {
      return name;
    }
  }
  return {};
}

std::optional<Wheel> torch_for(const std::optional<Framework>& named, const Judge& judge) {
  Framework torch = named.value_or(Framework{"torch"});
  if (torch.name != "torch" || std::ranges::any_of(judge.machines(), [](auto& each) {
        return each.gpus.empty() || each.jetson;
      })) {
    return std::nullopt;
  }
  std::vector<Wheel> wheels = wheels_that_run(torch, judge.machines(), judge.matrix());
  torch.cuda = {};
  append(wheels, wheels_that_run(torch, judge.machines(), judge.matrix()));
  append(wheels, wheels_that_run({"torch"}, judge.machines(), judge.matrix()));
  return wheels.empty() ? std::nullopt : std::optional(wheels.front());
}

void mention_unasked(SourceProbe& probe, const World& world) {
  if (!probe.has_answered("cuda")) {
    world.reporter.note(
        fmt::format("note: {} did not answer in time, so this answer uses {}; run `cudaenv "
                    "update`, which waits longer",
                    probe.title(),
                    probe.releases("cuda") ? "the last list that it sent" : "cudaenv's catalog"));
  } else if (!probe.releases("cuda")) {
    world.reporter.note(fmt::format(
        "note: {} lists no toolkit, so this answer uses cudaenv's catalog", probe.title()));
  }
}

}  // namespace

Advice advise(const Specs& specs, const std::string& framework, const Judge& judge,
              const World& world) {
  const KnownReleases known = KnownReleases::load(world.root);
  const auto named =
      framework_named(framework.empty() ? framework_at_hand(judge.matrix(), world) : framework,
                      judge.matrix(), world);
  SourceProbe probe(world);
  const std::vector<Version> all = toolkits_to_consider(specs, known, judge.matrix());
  const std::vector<Version> toolkits =
      filtered(all, [&](auto& each) { return probe.may_have("cuda", each); });
  mention_unasked(probe, world);
  const Recommendation best = judge.recommend_among(toolkits, all, named, probe.title());
  const auto cudnns = best.cudnns.empty() ? std::nullopt : probe.releases("cudnn");
  const auto cudnn = newest_release(
      best.cudnns, filtered(known.versions_of("cudnn", best.cuda),
                            [&](auto& each) { return !cudnns || probe.may_have("cudnn", each); }));
  std::vector<Part> parts{{&toolkit_package(), best.cuda}};
  if (cudnn) {
    parts.push_back({&require_package("cudnn"), *cudnn});
  }
  return {
      best,
      newest_release({best.cuda}, probe.releases("cuda").value_or(toolkits)).value_or(best.cuda),
      cudnn, judge.findings(subject_of(parts, named)), torch_for(named, judge)};
}

std::vector<GpuTarget> usable_targets(const Version& cuda, const Judge& judge, const World& world) {
  std::vector<GpuTarget> targets = judge.targets(cuda);
  for (const auto& [gpu, target] : targets) {
    if (!target) {
      world.reporter.warn(
          gpu.capability
              ? Error(k_incompatible, "CUDA {} cannot compile for {}", cuda.str(), gpu.title())
              : Error(k_no_gpu, "cudaenv does not know the GPU {}", excerpt(gpu.name)));
    }
  }
  if (std::ranges::none_of(targets,
                           [](const GpuTarget& each) { return each.gpu.capability.has_value(); })) {
    throw Error(k_no_gpu, "there is no known GPU to compile for")
        .with_hint("name one: `cudaenv arch --gpu \"RTX 4090\"`, or `--gpu 8.9`");
  }
  std::erase_if(targets, [](const GpuTarget& each) { return !each.target; });
  if (targets.empty()) {
    throw Error(k_incompatible, "CUDA {} no longer supports any of these GPUs", cuda.str())
        .with_hint("run `cudaenv recommend` to find a toolkit that supports them");
  }
  return targets;
}

}  // namespace cudaenv
