#include "cudaenv/resolve/resolution.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/catalog/components.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

/// The recommended set, among the releases that the source really has with a compiler.
std::vector<Requirement> packages_for(const Framework& framework, const Resolver& resolver,
                                      Resolution& resolution) {
  const Judge& judge = resolver.judge();
  const Recommendation best =
      judge.recommend_among(offered_series(resolver.offers), judge.matrix().series(), framework,
                            resolver.offers.title_for(toolkit_package()));
  resolution.findings =
      filtered(judge.findings(subject_of({{&toolkit_package(), best.cuda}}, framework)),
               [](const Finding& each) { return each.code.starts_with("framework-"); });
  std::vector<Requirement> packages;
  for (const auto& [package, versions] : {std::pair(&toolkit_package(), std::vector{best.cuda}),
                                          {&require_package("cudnn"), best.cudnns}}) {
    const Specs ranked = collect(versions, [package = package](const Version& each) {
      return Request(*package, each.str());
    });
    if (!ranked.empty()) {
      packages.push_back({.choice = {ranked.front(), Scope::command, "--for"},
                          .components = resolver.wanted.order.components.share_of(*package),
                          .alternatives = {ranked.begin() + 1, ranked.end()},
                          .is_named = true});
    }
  }
  return packages;
}

/// What the selected toolkit lacks for libraries that are installed without it.
void add_to_selected_toolkit(const Strings& needed, const Resolver& resolver,
                             Resolution& resolution) {
  const auto toolkit = select(resolver.inventory).toolkit.install;
  const ComponentChoice choice{std::nullopt, needed, {}};
  if (toolkit && !toolkit->name.origin().is_adopted && !toolkit->is_runtime_only() &&
      resolution.installs.front().plan.name.loads_with(toolkit->name.version) &&
      !holds_all_of(read_receipt(*toolkit), choice)) {
    const Requirements wanted{{.keep_installed = true, .dry_run = resolver.wanted.order.dry_run}};
    resolution.installs.insert(
        resolution.installs.begin(),
        resolve_package({{toolkit->request(), Scope::run, ""}, choice}, {},
                        {wanted, resolver.inventory, resolver.judge, resolver.offers}));
  }
}

void resolve_tools(const Resolver& resolver, Resolution& resolution) {
  for (const Requirement& tool : resolver.wanted.tools) {
    if (resolution.find(tool.package()) == nullptr) {
      unless_failing(
          [&] { resolution.installs.push_back(resolve_package(tool, {}, resolver)); },
          [&](const Error& error) {
            resolution.warnings.push_back(error.in("continuing without " + tool.package().title));
          });
      throw_if_interrupted();
    }
  }
}

/// The user has the last word, and hears where a package will not take it.
void mention_limits(const Resolver& resolver, Resolution& resolution) {
  const Resolved* toolkit = resolution.toolkit();
  for (const Clue& limit : toolkit != nullptr ? resolver.wanted.workload.limits : Clues()) {
    const Version cuda = toolkit->plan.name.version.series();
    if (limit.claim == Claim::at_least ? cuda < limit.version : cuda > limit.version) {
      resolution.warnings.push_back(
          Error(k_incompatible, "{}, but the toolkit in use is {}", limit.evidence.str(),
                toolkit->plan.title())
              .with_hint("run the command with `--cuda {}`", limit.version.str()));
    }
  }
}

Resolution resolve_packages(const Resolver& resolver, Resolution resolution) {
  const Requirements& wanted = resolver.wanted;
  const Strings needed =
      needed_components(collect(wanted.packages, [](auto& each) { return each.choice.request; }));
  std::optional<Version> cuda = wanted.order.cuda;
  if (const Requirement* named = find_first(
          wanted.packages, [](auto& each) { return each.package().traits().is_cuda_release; })) {
    Requirement toolkit = choose_toolkit(*named, resolver, resolution);
    toolkit.components.need(needed);
    append(toolkit.optional_components,
           needed_components(collect(detected_libraries(wanted), request_for)));
    if (!toolkit.choice.request.is_system_or_none()) {
      cuda = cuda.value_or(resolution.installs.emplace_back(resolve_package(toolkit, {}, resolver))
                               .plan.name.version);
    }
    if (const Request& asked = named->choice.request;
        asked.version().size() == 1 && !toolkit.alternatives.empty() &&
        !resolution.installs.front().missing.empty()) {
      resolution.notes.push_back(fmt::format("Of the releases of {}, {} suits this machine best.",
                                             asked.title(),
                                             resolution.installs.front().plan.name.str()));
    }
  }
  resolve_libraries(cuda, resolver, resolution);
  resolve_compiler(resolver, resolution);
  resolve_tools(resolver, resolution);
  mention_limits(resolver, resolution);
  if (!needed.empty() && resolution.toolkit() == nullptr && !resolution.installs.empty() &&
      !wanted.order.locked && wanted.adds_to_toolkit) {
    unless_failing([&] { add_to_selected_toolkit(needed, resolver, resolution); },
                   [&](const Error& error) { resolution.warnings.push_back(error); });
  }
  for (const Resolved& each : resolution.installs) {
    append(resolution.warnings, each.warnings);
  }
  return resolution;
}

}  // namespace

const Resolved* Resolution::find(const Package& package) const {
  return find_first(installs, [&](const Resolved& each) { return each.plan.package == &package; });
}

std::vector<Resolved> Resolution::all() const {
  std::vector<Resolved> all = installs;
  if (gcc) {
    all.push_back(*gcc);
  }
  return all;
}

bool Resolution::needs_downloads() const {
  return gcc ||
         std::ranges::any_of(installs, [](const Resolved& each) { return !each.missing.empty(); });
}

Resolution resolve(const Resolver& resolver) {
  Resolution resolution{.warnings = resolver.wanted.warnings, .notes = resolver.wanted.notes};
  if (!resolver.wanted.framework) {
    return resolve_packages(resolver, resolution);
  }
  Requirements wanted = resolver.wanted;
  wanted.packages = packages_for(*wanted.framework, resolver, resolution);
  return resolve_packages({wanted, resolver.inventory, resolver.judge, resolver.offers},
                          resolution);
}

Selection selection_of(const Resolution& resolution, const Resolver& resolver) {
  Selection selection = resolver.wanted.selection.value();
  selection.compiler = resolution.compiler;
  if (!resolver.wanted.packages.empty()) {
    selection.libraries.clear();
  }
  for (const Resolved& each : resolution.installs) {
    const Choice& asked = each.requirement.choice;
    const Choice choice{.request = asked.request,
                        .scope = asked.scope,
                        .origin = asked.origin,
                        .install = each.install,
                        .locked = asked.locked};
    (&each == resolution.toolkit() ? selection.toolkit : selection.libraries.emplace_back(choice)) =
        choice;
  }
  return selection;
}

Findings judge_plans(const std::vector<Plan>& plans, const Judge& judge) {
  // A local file's CUDA may be only the user's word.
  const Plan* toolkit = find_by(plans, &toolkit_package(), &Plan::package);
  Subject subject = subject_of(collect(plans, [&](const Plan& plan) {
    return Part{plan.package, plan.name.version, plan.choice.profile != Profile::runtime,
                plan.source != k_local_files &&
                    (toolkit == nullptr || plan.name.serves(toolkit->name.version))};
  }));
  // A library alone is judged against the GPUs, with the toolkit that it is for.
  const bool is_alone = subject.cuda.empty() && subject.cudnn;
  if (is_alone) {
    const Version& served = find_by(plans, &require_package("cudnn"), &Plan::package)->name.cuda;
    subject.cuda = served.size() >= 2 ? served : Version(served.str() + ".0");
  }
  Findings findings = judge.findings(subject);
  std::erase_if(findings, [&](const Finding& finding) {
    // What is done about these is said once the toolkit is there.
    if (finding.code == "gcc-too-new" || finding.code == "gcc-missing") {
      return true;
    }
    return is_alone && !finding.code.starts_with("cudnn-") && !finding.code.starts_with("forward-");
  });
  return findings;
}

}  // namespace cudaenv
