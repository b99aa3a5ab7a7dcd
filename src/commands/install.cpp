#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/commands/installing.hpp"
#include "cudaenv/commands/planning.hpp"
#include "cudaenv/commands/recommending.hpp"
#include "cudaenv/commands/removing.hpp"

namespace cudaenv::commands {
namespace {

/// The recommended set, among the releases that the source really has.
std::vector<Plan> plan_for_framework(InstallOptions options, const Judge& judge, Catalog& catalog,
                                     const Context& context) {
  if (!options.specs.empty()) {
    throw Error("--for chooses the versions itself")
        .with_hint("give either versions or --for")
        .as(Failure::usage);
  }
  const auto framework = framework_named(options.framework, judge.matrix(), context);
  std::vector<Version> toolkits;
  for (const Release& release : catalog.list(toolkit_package()).releases) {
    toolkits.push_back(release.version);
  }
  const Recommendation best = recommend_among(toolkits, framework, judge);
  Findings findings = judge.findings(Subject{.cuda = best.cuda, .framework = framework});
  std::erase_if(findings,
                [](const Finding& finding) { return !finding.code.starts_with("framework-"); });
  report_findings(findings, context);
  for (const Version& cudnn : best.cudnns) {
    try {
      options.specs = {best.cuda.str(), "cudnn", cudnn.str()};
      return plan_installs(options, catalog, context);
    } catch (const Error& error) {
      if (error.failure() == Failure::unreachable || cudnn == best.cudnns.back()) {
        throw;
      }
    }
  }
  options.specs = {best.cuda.str()};
  return plan_installs(options, catalog, context);
}

void mention_unselected_libraries(const std::vector<Plan>& plans, const Context& context) {
  try {
    const Selection selection = select(context);
    for (const Plan& plan : plans) {
      if (selection.find(*plan.package) == nullptr) {
        context.console.note(fmt::format("To select it: `cudaenv global {}`, or `local` or `use`.",
                                         plan.package->spec(plan.name.version.series().str())));
      }
    }
  } catch (const Error& error) {
    context.console.detail(error.what());
  }
}

void install_from_sources(const InstallOptions& options, const Context& context) {
  Catalog catalog(context, options.source, context.console);
  const Judge judge(context);
  const std::vector<Plan> plans = options.framework.empty()
                                      ? plan_installs(options, catalog, context)
                                      : plan_for_framework(options, judge, catalog, context);
  mention_verdict(plans, judge, context);
  std::vector<Json> entries;
  for (const Plan& plan : plans) {
    const std::vector<Archive> archives = archives_to_fetch(plan, options.force, context.root);
    entries.push_back(plan_to_json(plan, archives, context.root));
    if (options.dry_run) {
      context.console.print(options.json ? "" : describe(plan, archives, true));
    } else {
      carry_out(plan, options.force, catalog, context);
    }
  }
  if (!options.dry_run && !options.specs.empty()) {
    mention_unselected_libraries(plans, context);
  }
  if (options.json) {
    context.console.print(Json::object({{"installs", Json::array(entries)}}).str());
  }
}

}  // namespace

void install(const InstallOptions& options, Context& context) {
  if (options.list) {
    list({.package = join(options.specs, " "),
          .source = options.source,
          .remote = true,
          .json = options.json},
         context);
    return;
  }
  for (const std::string& word : options.specs) {
    if (contains(word, '/') || (is_file(word) && !Version::parse(word))) {
      throw Error("{} is a file, not a version", excerpt(word))
          .with_hint("put `--from` before it")
          .as(Failure::usage);
    }
  }
  if (options.locked && !options.from.empty()) {
    throw Error("--locked takes its files from the lock's source, not from --from")
        .with_hint("to install a lock offline, see `cudaenv mirror --help`")
        .as(Failure::usage);
  }
  unwind_on_interrupt();
  if (!options.dry_run) {
    recover_from_killed_runs(context);
  }
  if (options.from.empty()) {
    install_from_sources(options, context);
  } else {
    install_from_files(options, context);
  }
}

}  // namespace cudaenv::commands
