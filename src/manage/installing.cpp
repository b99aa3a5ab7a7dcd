#include "cudaenv/manage/installing.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/catalog/known_plans.hpp"
#include "cudaenv/install/slot.hpp"
#include "cudaenv/manage/known_projects.hpp"
#include "cudaenv/manage/planning.hpp"
#include "cudaenv/manage/removing.hpp"
#include "cudaenv/manage/supplying.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

/// The recommended set, among the releases that the source really has.
std::vector<Plan> plan_for_framework(Order order, const Judge& judge, Catalog& catalog,
                                     const World& world) {
  if (!order.specs.empty()) {
    throw Error(k_usage, "--for chooses the versions itself")
        .with_hint("give either versions or --for");
  }
  const auto framework = framework_named(order.framework, judge.matrix(), world);
  const Recommendation best = judge.recommend(
      collect(catalog.list(toolkit_package()).releases, &Release::version), framework);
  Findings findings = judge.findings(subject_of({{&toolkit_package(), best.cuda}}, framework));
  std::erase_if(findings,
                [](const Finding& finding) { return !finding.code.starts_with("framework-"); });
  report_findings(findings, world);
  for (const Version& cudnn : best.cudnns) {
    try {
      order.specs = parse_specs({best.cuda.str(), "cudnn", cudnn.str()});
      return plan_order(order, catalog, world);
    } catch (const Error& error) {
      if (error.is_out_of_reach() || cudnn == best.cudnns.back()) {
        throw;
      }
    }
  }
  order.specs = parse_specs({best.cuda.str()});
  return plan_order(order, catalog, world);
}

/// Inside a project, a library or a component is of use to others only once the pin names it.
void mention_how_to_pin(const std::vector<Plan>& plans, const Order& order,
                        const Selection& selection, const World& world) {
  Strings words;
  for (const Plan& plan : plans) {
    if (plan.package->kind == Kind::library &&
        find_request(selection.project->requests, *plan.package) == nullptr) {
      words.push_back(plan.package->spec(plan.name.version.series().str()));
    }
  }
  const Plan* toolkit = find_by(plans, &toolkit_package(), &Plan::package);
  const Strings added = filtered(order.components.with, [&](auto& word) {
    return !contains(selection.components.with, word);
  });
  if (!added.empty() && toolkit != nullptr && selection.toolkit.request.matches(toolkit->name)) {
    words.push_back("--with " + join(added, ","));
  }
  const Path folder = selection.project->file.parent_path();
  if (!words.empty()) {
    world.reporter.note(
        fmt::format("To add it to this project's pin: `cudaenv local {}`{}.", join(words, " "),
                    folder == world.directory ? "" : " in " + world.display(folder)));
  }
}

void mention_how_to_select(const std::vector<Plan>& plans, const Order& order, const World& world) {
  const Selection selection = select(world);
  if (selection.project) {
    mention_how_to_pin(plans, order, selection, world);
  }
  for (const Plan& plan : plans) {
    const Choice* choice = selection.find(*plan.package);
    const bool is_unselected = choice == nullptr || choice->scope == Scope::fallback;
    if (plan.package == &gcc_package() && is_unselected) {
      world.reporter.note("A toolkit that needs it finds it by itself; `cudaenv use " +
                          plan.package->spec(plan.name.version.first(1).str()) +
                          "` selects it for all builds.");
    } else if (is_unselected && (!selection.project || plan.package->kind != Kind::library)) {
      world.reporter.note(fmt::format("To select it: `cudaenv global {}`, or `local` or `use`.",
                                      plan.package->spec(plan.name.version.series().str())));
    }
  }
}

/// Other projects may use the same tree, so nothing is taken out of it unasked.
void mention_kept_components(const Plan& plan, const Order& order, const World& world) {
  const std::vector<Plan> receipts = read_receipts(world.root, *plan.package);
  const Plan* receipt = find_by(receipts, plan.name, &Plan::name);
  if (receipt == nullptr || order.force) {
    return;
  }
  const Strings kept =
      filtered(order.components.share_of(*plan.package).without, [&](const std::string& word) {
        return word == "static" ? receipt->choice.wants_static_libraries()
                                : names_any(word, receipt->components) &&
                                      !contains(receipt->choice.without, word);
      });
  if (!kept.empty()) {
    world.reporter.warn(
        Error(k_usage, "{} has {} already, and --without takes nothing out of an install",
              plan.title(), enumerate(kept))
            .with_hint("`cudaenv install {} --force --without {}` reinstalls it without",
                       plan.package->spec(plan.name.str()), join(kept, ",")));
  }
}

std::vector<Installation> install_from_sources(const Order& order, const World& world) {
  Catalog catalog(world, order.source, world.reporter);
  const Judge judge = make_judge(world);
  std::vector<Plan> plans = order.framework.empty()
                                ? plan_order(order, catalog, world)
                                : plan_for_framework(order, judge, catalog, world);
  mention_verdict(plans, judge, world);
  for (const Plan& plan : order.components.without.empty() ? std::vector<Plan>() : plans) {
    mention_kept_components(plan, order, world);
  }
  std::vector<Installation> done = supply(plans, order, catalog, world);
  if (!order.dry_run) {
    world.reporter.overlook([&] { mention_how_to_select(plans, order, world); });
  }
  return done;
}

std::vector<LocalPlan> plan_files(const Order& order, const Path& scratch, FileHashes& hashes,
                                  const World& world) {
  const KnownReleases known = KnownReleases::load(world.root);
  const LocalSetting setting{order, known, world.root, detect_platform(world.variables)};
  Plan sieving;
  sieving.choice = order.components;
  sieving.components = choose_runfile_components(order.components, true, "a runfile");
  const std::vector<Piece> pieces =
      unpack_local_files(order.files, sieving, scratch, setting.platform, hashes, world.reporter);
  std::vector<LocalPlan> plans = plan_local_libraries(pieces, setting);
  if (auto toolkit = plan_local_toolkit(pieces, setting)) {
    plans.insert(plans.begin(), std::move(*toolkit));
  }
  return plans;
}

std::vector<Installation> install_from_files(const Order& order, const World& world) {
  const Workbench bench(world.root, world.reporter);
  const Judge judge = make_judge(world);
  std::vector<Installation> done;
  FileHashes hashes;
  for (const LocalPlan& local : plan_files(order, bench.path(), hashes, world)) {
    const Plan& plan = local.plan;
    done.push_back({plan, plan.archives, world.root.install(*plan.package, plan.name).prefix});
    mention_verdict({plan}, judge, world);
    const auto publish = [&](const Installer& installer) {
      return installer.publish(local, order.force, hashes);
    };
    if (!order.dry_run) {
      install_and_report(plan, order.force, publish, world);
    }
    if (plan.package == &toolkit_package()) {
      Catalog catalog(world, order.source, world.reporter);
      if (auto gcc = supply_gcc(plan, order, catalog, world)) {
        done.push_back(std::move(*gcc));
      }
    }
  }
  return done;
}

}  // namespace

std::vector<Installation> install_order(const Order& order, const World& world) {
  if (order.locked && !order.files.empty()) {
    throw Error(k_usage, "--locked takes its files from the lock's source, not from --from")
        .with_hint("to install a lock offline, see `cudaenv mirror --help`");
  }
  unwind_on_interrupt();
  if (!order.dry_run) {
    recover_from_killed_runs(world);
  }
  auto done =
      order.files.empty() ? install_from_sources(order, world) : install_from_files(order, world);
  if (!order.dry_run) {
    remember_project(world);
  }
  return done;
}

}  // namespace cudaenv
