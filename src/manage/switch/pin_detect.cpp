#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/manage/report/recommend.hpp"
#include "cudaenv/manage/switch/pin.hpp"

namespace cudaenv {
namespace {

void require_a_version(const Needs& needs) {
  if (const Finding* finding = find_by(needs.findings, "project-contradiction", &Finding::code)) {
    throw Error(k_ambiguous, "the files contradict each other: {}", finding->message)
        .with_hint("correct one of the two, or name the version: `cudaenv local --detect VERSION`");
  }
  if (needs.cuda.str().empty() && needs.parts.empty()) {
    throw Error(k_not_found, "no file in this project mentions CUDA")
        .with_hint("name a version, as in `cudaenv local 12.4`; `cudaenv recommend` gives one");
  }
}

/// As loose as the files' word or a series, unless that would select another install.
Request request_to_pin(const Resolved& resolved, const Version& cuda, const Root& root) {
  const Request& asked = resolved.requirement.choice.request;
  const InstallName& name = resolved.plan.name;
  const Package& package = *resolved.plan.package;
  const bool is_loose =
      package.traits().has_builds && asked.version().size() == 1 && asked.matches(name);
  for (const Request& request : {is_loose ? asked : Request(package, name.version.series().str()),
                                 Request(package, name.version.series().str())}) {
    if (const auto installs = usable_installs(request, cuda, root);
        installs.empty() || installs.front().name == name) {
      return request;
    }
  }
  return resolved.install.request();
}

PinAdditions as_resolved(const Requirements& wanted, const LazyJudge& judge, const World& world) {
  Catalog catalog(world, "", world.reporter);
  const Resolution resolution = resolve_and_report({wanted, world, judge, catalog}, world);
  PinAdditions additions;
  const Resolved* toolkit = resolution.toolkit();
  for (const Resolved& each : resolution.installs) {
    if (toolkit != nullptr && each.requirement.choice.scope == Scope::run) {
      add_request(additions.chosen, request_to_pin(each, toolkit->plan.name.version, world.root));
    }
  }
  if (toolkit != nullptr) {
    const Strings detected = wanted.needs.component_words();
    additions.components.with =
        distinct(filtered(toolkit->requirement.optional_components, [&](const std::string& word) {
          return contains(detected, word) || contains(detected, word + "_static");
        }));
  }
  if (const Request* chosen = find_request(additions.chosen, toolkit_package())) {
    world.reporter.note("Choosing " + resolution.reason.after({chosen->title()}));
  }
  return additions;
}

}  // namespace

PinAdditions pin_for_project(const Specs& named, bool force, const World& world) {
  const LazyJudge judge = lazy_judge(world);
  const Requirements wanted = requirements_for_run(
      {.specs = named, .without_gcc = true, .dry_run = true}, {}, judge, world, true);
  const Needs& needs = wanted.needs;
  PinAdditions additions{collect(needs.libraries(), request_for),
                         {{}, needs.component_words(), {}}};
  const bool names_toolkit = find_request(named, toolkit_package()) != nullptr;
  if (!names_toolkit) {
    require_a_version(needs);
  }
  if (!names_toolkit && !needs.cuda.decided.empty()) {
    add_request(additions.chosen, Request(toolkit_package(), needs.cuda.decided.str()));
  }
  const bool files_suffice = names_toolkit || !needs.cuda.decided.empty();
  try {
    additions = force && files_suffice ? additions : as_resolved(wanted, judge, world);
  } catch (const Error& error) {
    if (!files_suffice || !error.is_out_of_reach()) {
      throw files_suffice
          ? error.with_hint("to pin the version that the files name anyway, add `--force`")
          : error;
    }
    world.reporter.warn(
        Error(k_unreachable, "{}; pinning the version that the files name", error.what()));
  }
  // A profile that the user has written stays.
  if (const auto pin = read_pin(world.directory / k_pin_name); !pin || !pin->components.profile) {
    additions.components.profile = Profile::minimal;
  }
  return additions;
}

Specs pin_for_framework(const std::string& framework, const World& world) {
  const Advice advice = advise({}, framework, make_judge(world), world);
  Specs specs{Request(toolkit_package(), advice.best.cuda.str())};
  if (advice.cudnn) {
    add_request(specs, Request(require_package("cudnn"), advice.cudnn->series().str()));
  }
  return specs;
}

}  // namespace cudaenv
