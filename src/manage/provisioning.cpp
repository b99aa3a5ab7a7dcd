#include "cudaenv/manage/provisioning.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/manage/choosing.hpp"
#include "cudaenv/manage/judging.hpp"
#include "cudaenv/manage/locking.hpp"
#include "cudaenv/manage/planning.hpp"
#include "cudaenv/manage/readiness.hpp"
#include "cudaenv/manage/removing.hpp"
#include "cudaenv/manage/run_memory.hpp"
#include "cudaenv/manage/supplying.hpp"

namespace cudaenv {
namespace {

/// Plans what one run needs. What the user has named has to be had; what is only detected is done
/// without where the source lacks it, since the command may not need it.
class Planner {
 public:
  Planner(const Order& order, std::vector<Version> other_toolkits, const Judge& judge,
          Catalog& catalog, const World& world)
      : m_order(order),
        m_other_toolkits(std::move(other_toolkits)),
        m_judge(&judge),
        m_catalog(&catalog),
        m_world(&world) {
    m_order.keep_installed = true;
  }

  Plan toolkit(const Choice& choice, ComponentChoice components, Strings detected) const {
    if (choice.locked && m_order.components.empty()) {
      return plan_locked(*choice.locked, m_order, *m_catalog, m_world->root);
    }
    if (!components.profile && (!choice.install || can_gain_a_compiler(*choice.install))) {
      components.profile = Profile::minimal;
    }
    if (choice.install) {
      detected = without_lacking(detected, choice.install->name, m_world->root);
    }
    Request request = choice.request;
    const auto plan_with = [&](const Strings& words) {
      Want want{.request = request, .choice = components, .insists_on_static = !words.empty()};
      want.choice.need(words);
      return plan_want(want, m_order, *m_catalog, *m_world);
    };
    Strings names{request.str()};
    append(names, to_strings(m_other_toolkits));
    for (const std::string& name : names) {
      request = Request(toolkit_package(), name);
      if (auto plan = unless_not_offered([&] { return plan_with(detected); })) {
        return *plan;
      }
    }
    request = choice.request;
    const Plan bare = plan_with({});
    const Strings lacking = filtered(detected, [&](const std::string& word) {
      return !unless_not_offered([&] { return plan_with({word}); });
    });
    m_world->reporter.warn(Error(k_not_offered, "{} has no {}; going on without", bare.title(),
                                 enumerate(lacking, "or")));
    if (m_order.dry_run) {
      return plan_with(filtered(detected, [&](auto& word) { return !contains(lacking, word); }));
    }
    remember_lacking(lacking, bare.name, m_world->root);
    return plan_with(without_lacking(detected, bare.name, m_world->root));
  }

  Plan library(const Choice& choice, const std::optional<Version>& cuda) const {
    const bool is_locked = choice.locked && (!cuda || choice.locked->name.loads_with(*cuda));
    return is_locked ? plan_locked(*choice.locked, m_order, *m_catalog, m_world->root)
                     : plan_want({choice.request, cuda}, m_order, *m_catalog, *m_world);
  }

  std::optional<Plan> detected_library(const Need& need, const Version& cuda) const {
    const Package& package = *need.library();
    if (const auto install = installed_for(need, cuda, m_world->root)) {
      return library({Request(package, install->name.str()), Scope::command, ""}, {});
    }
    std::vector<Request> requests = requests_for(need);
    if (need.version.empty() && package.name == "cudnn") {
      // The newest may have dropped this machine's GPUs.
      for (const Version& series :
           unless_failing([&] { return m_judge->recommend({cuda}, {}).cudnns; })) {
        requests.insert(requests.end() - 1, Request(package, series.str()));
      }
    }
    return first_offered(requests, need, cuda);
  }

 private:
  static bool can_gain_a_compiler(const Install& toolkit) {
    return toolkit.is_runtime_only() &&
           toolkit.name.version.part(0) >= toolkit.name.origin().first_major_with_compiler;
  }

  static std::optional<Plan> unless_not_offered(const std::function<Plan()>& plan) {
    try {
      return plan();
    } catch (const Error& error) {
      if (!error.is(k_not_offered)) {
        throw;
      }
      return std::nullopt;
    }
  }

  std::optional<Plan> first_offered(const std::vector<Request>& requests, const Need& need,
                                    const Version& cuda) const {
    for (const Request& request : requests) {
      try {
        return library({request, Scope::command, ""}, cuda);
      } catch (const Error& error) {
        throw_if_interrupted();
        if (&request == &requests.back() || error.is_out_of_reach()) {
          m_world->reporter.warn(error.in(
              fmt::format("going on without {}, though {}", need.title(), need.evidence.str())));
          break;
        }
      }
    }
    return std::nullopt;
  }

  Order m_order;
  std::vector<Version> m_other_toolkits;
  const Judge* m_judge;
  Catalog* m_catalog;
  const World* m_world;
};

std::vector<Plan> plan_run(const Selection& selection, const Needs& needs,
                           const std::vector<Need>& added, const Order& order,
                           const Planner& planner) {
  std::vector<Plan> plans;
  const Specs added_specs = with_needed_packages(collect(added, request_for));
  if (!selection.toolkit.request.steps_aside()) {
    ComponentChoice components = selection.components;
    components.overlay(order.components);
    components.need(needed_components(collect(selection.libraries, &Choice::request)));
    Strings detected =
        takes_detected_components(selection, order) ? needs.component_words() : Strings();
    append(detected, needed_components(added_specs));
    plans.push_back(planner.toolkit(selection.toolkit, components, detected));
  }
  const auto cuda = plans.empty() ? std::nullopt : std::optional(plans.front().name.version);
  for (const Choice& library : selection.libraries) {
    const bool is_wanted = library.scope <= Scope::project || !library.dropped;
    if (is_wanted && !library.request.steps_aside() &&
        find_request(added_specs, library.request.package()) == nullptr) {
      plans.push_back(planner.library(library, cuda));
    }
  }
  for (const Request& request : cuda ? added_specs : Specs()) {
    const Need* need = find_by(added, request.package().name, &Need::name);
    const Need wanted =
        need != nullptr ? *need
                        : Need{request.package().name, added.front().evidence, request.version()};
    if (auto plan = planner.detected_library(wanted, *cuda)) {
      plans.push_back(std::move(*plan));
    }
  }
  return plans;
}

void mention_unfetched(const Needs& needs, const std::vector<Plan>& plans, const World& world) {
  Strings unfetched;
  for (const Need& need : needs.parts) {
    const bool is_planned = std::ranges::any_of(plans, [&](const Plan& plan) {
      return plan.package == need.library() || contains(plan.components, need.name);
    });
    if (!is_planned && !need.is_in_every_toolkit() &&
        (!need.excuse.empty() || need.library() != nullptr)) {
      unfetched.push_back(
          fmt::format("{} ({})", need.name,
                      need.excuse.empty() ? need.evidence.place() + " uses it" : need.excuse));
    }
  }
  if (!unfetched.empty()) {
    world.reporter.note(
        fmt::format("Not fetched: {}. `--with NAME` adds one.", join(unfetched, ", ")));
  }
}

void mention_unknown_architectures(const Selection& selection, const Plan& toolkit,
                                   const Matrix& matrix, const World& world) {
  const Strings known = collect(matrix.targets_of(toolkit.name.version), target_number);
  for (const std::string& architecture : selection.architectures) {
    if (!contains(known, leading_version(architecture).str())) {
      world.reporter.warn(
          Error(k_incompatible, "{} cannot compile for sm_{}", toolkit.title(), architecture)
              .with_hint("change the `arch` line in {}, or the toolkit", k_pin_name));
    }
  }
}

void mention_lack_of_nvcc(const Selection& selection, const Plan& toolkit, const World& world) {
  if (toolkit.choice.profile == Profile::runtime &&
      selection.components.profile != Profile::runtime) {
    world.reporter.warn(
        Error(k_no_compiler, "{} has no nvcc: it runs programs, and builds none", toolkit.title())
            .with_hint("to build, use another version, or `cudaenv install {} --source nvidia`",
                       toolkit.name.version.series().str()));
  }
}

/// Leaves the root untouched where nothing is missing. `choices` say how far a library that cannot
/// be loaded may give way.
std::vector<Installation> supply_missing(std::vector<Plan>& plans,
                                         const std::vector<Choice>& choices, const Order& order,
                                         Catalog& catalog, const World& world) {
  std::vector<Installation> done;
  for (Plan& plan : plans) {
    plan.is_for_one_command = true;
    if (order.dry_run || !archives_to_fetch(plan, false, world.root).empty()) {
      done.push_back(supply_one(plan, choices, order, catalog, world));
    }
  }
  const Plan* toolkit = find_by(plans, &toolkit_package(), &Plan::package);
  if (toolkit != nullptr && !contains(plans, &gcc_package(), &Plan::package)) {
    if (auto gcc = supply_gcc(*toolkit, order, catalog, world)) {
      done.push_back(std::move(*gcc));
    }
  }
  return done;
}

}  // namespace

Provision provide_for(const Errand& errand, const World& world) {
  unwind_on_interrupt();
  Order order = errand.order;
  Catalog catalog(world, order.source, world.reporter);
  const Judge judge = make_judge(world);
  Selection selection = select(world, order.specs);
  const bool has_a_pin = is_pinned(selection, world);
  const Needs needs = has_a_pin ? detect_parts(world, errand.command)
                                : detect_needs(world, judge.matrix(), errand.command);
  ChosenToolkit chosen{selection.toolkit.request, reason_for(selection.toolkit, world)};
  if (selection.toolkit.scope > Scope::project) {
    report_findings(needs.findings, world);
    chosen = choose_toolkit(needs, selection.toolkit, judge, catalog, world);
    add_request(order.specs, chosen.request);
    selection = select(world, order.specs);
  } else if (selection.toolkit.has_stale_lock()) {
    world.reporter.warn(why_unlocked(selection.toolkit, world));
  }
  const std::vector<Need> added =
      has_a_pin ? std::vector<Need>() : libraries_to_add(needs, selection);
  std::vector<Plan> plans = plan_run(selection, needs, added, order,
                                     Planner(order, chosen.others, judge, catalog, world));
  const Strings titles = collect(plans, &Plan::title);
  world.reporter.note(fmt::format("Using {}, because {}.",
                                  plans.empty() ? describe(selection) : enumerate(titles),
                                  chosen.reason));
  const auto is_missing = [&](const Plan& plan) {
    return !archives_to_fetch(plan, false, world.root).empty();
  };
  if (order.dry_run || std::ranges::any_of(plans, is_missing)) {
    mention_unfetched(needs, plans, world);
    mention_verdict(plans, judge, world);
    if (const Plan* toolkit = find_by(plans, &toolkit_package(), &Plan::package)) {
      mention_unknown_architectures(selection, *toolkit, judge.matrix(), world);
      mention_lack_of_nvcc(selection, *toolkit, world);
    }
    if (!order.dry_run) {
      recover_from_killed_runs(world);
      announce(plans, false, world);
      remember_components(needs, selection, world.root);
    }
  }
  std::vector<Choice> choices = collect(
      added, [](const Need& need) { return Choice{request_for(need), Scope::command, ""}; });
  append(choices, selection.libraries);
  Provision provision{supply_missing(plans, choices, order, catalog, world), {}};
  provision.specs = specs_selecting(
      collect(plans, [](const Plan& each) { return Request(*each.package, each.name.str()); }),
      order.specs, selection);
  throw_if_interrupted();
  return provision;
}

}  // namespace cudaenv
