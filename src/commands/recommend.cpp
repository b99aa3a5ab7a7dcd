#include "cudaenv/catalog/known_releases.hpp"
#include "cudaenv/commands/recommending.hpp"

namespace cudaenv::commands {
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

std::vector<Version> toolkits_to_consider(const Strings& specs, const KnownReleases& known,
                                          const Matrix& matrix) {
  std::vector<Version> releases = known.versions_of("cuda", {});
  // A newer matrix may know a series that the catalog does not.
  for (const Version& series : matrix.series()) {
    if (series >= std::ranges::min(releases)) {
      releases.push_back(series);
    }
  }
  const Specs requests = parse_specs(specs);
  if (const Request* request = find_request(requests, toolkit_package())) {
    std::erase_if(releases,
                  [&](const Version& release) { return !release.starts_with(request->version()); });
  }
  return releases;
}

}  // namespace

Recommendation recommend_among(const std::vector<Version>& releases,
                               const std::optional<Framework>& framework, const Judge& judge) {
  std::vector<Version> series;
  for (const Version& release : releases) {
    add_unique(series, release.series());
  }
  auto best = recommend_set(series, {judge.machines(), framework, judge.matrix()});
  if (!best) {
    throw Error("no toolkit that can be installed runs {}", judge.machines().size() > 1
                                                                ? "on all of these machines"
                                                                : "with this driver and these GPUs")
        .with_hint(
            "`cudaenv driver` shows what the driver allows, and `cudaenv check VERSION` why one "
            "fails")
        .as(Failure::incompatible);
  }
  return *best;
}

void recommend(const CheckOptions& options, Context& context) {
  const Judge judge(context, options.machine);
  const KnownReleases known = KnownReleases::load(context.root);
  const auto framework = framework_named(options.framework, judge.matrix(), context);
  const std::vector<Version> toolkits = toolkits_to_consider(options.specs, known, judge.matrix());
  const Recommendation best = recommend_among(toolkits, framework, judge);
  const Subject subject{.cuda = newest_release({best.cuda}, toolkits).value(),
                        .cudnn = newest_release(best.cudnns, known.versions_of("cudnn", best.cuda)),
                        .framework = framework};
  Findings findings =
      judge.findings(Subject{.cuda = best.cuda, .cudnn = subject.cudnn, .framework = framework});
  const std::string command = "cudaenv install " + best.cuda.str() +
                              (subject.cudnn ? " cudnn " + subject.cudnn->series().str() : "");
  if (options.json) {
    findings.insert(findings.end(), best.why_not_newer.begin(), best.why_not_newer.end());
    Json::Fields fields{{"cuda", subject.cuda}, {"cudnn", subject.cudnn}, {"command", command}};
    std::ranges::move(verdict_fields(findings), std::back_inserter(fields));
    context.console.print(Json::object(fields).str());
    return;
  }
  context.console.print(describe_verdict(
      "CUDA " + subject.cuda.str() + (subject.cudnn ? " with cuDNN " + subject.cudnn->str() : ""),
      findings));
  context.console.print(best.why_not_newer.empty() ? "It is the newest toolkit that cudaenv knows."
                                                   : "Why nothing newer:");
  for (const Finding& reason : best.why_not_newer) {
    context.console.print("  " + reason.message);
  }
  context.console.print("To install it: " + command);
  context.console.note(
      "If your source lacks that release, `cudaenv list --remote` shows the verdict on those it "
      "has.");
}

}  // namespace cudaenv::commands
