#include "cudaenv/manage/install/install.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/install/transaction.hpp"
#include "cudaenv/manage/install/execute.hpp"
#include "cudaenv/manage/install/publish.hpp"
#include "cudaenv/manage/install/uninstall.hpp"
#include "cudaenv/manage/projects.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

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
    world.reporter.note(fmt::format(
        "To add it to this project's .cuda-version, run `cudaenv local {}`{}.", join(words, " "),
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
      world.reporter.note(
          "Toolkits that need this compiler use it automatically. Run `cudaenv use " +
          plan.package->spec(plan.name.version.first(1).str()) + "` to select it for all builds.");
    } else if (!is_unselected && order.specs.empty() && choice->install &&
               choice->install->name != plan.name) {
      world.reporter.note(fmt::format(
          "note: in this folder, {} still selects {}; to change that, run `cudaenv local {}`",
          world.display(choice->origin), choice->install->title(),
          plan.package->spec(plan.name.str())));
    } else if (is_unselected && (!selection.project || plan.package->kind != Kind::library)) {
      world.reporter.note(
          fmt::format("To select it, run `cudaenv global {}`. For one project use `local` instead, "
                      "and for one shell `use`.",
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
        Error(k_usage,
              "{} already has {}, and --without does not remove anything from an existing install",
              plan.title(), enumerate(kept))
            .with_hint(
                "to reinstall it without that, run `cudaenv install {} --force --without {}`",
                plan.package->spec(plan.name.str()), join(kept, ",")));
  }
}

std::vector<Resolved> install_from_sources(const Order& order, const World& world) {
  Catalog catalog(world, order.source, world.reporter);
  const LazyJudge judge = lazy_judge(world);
  Requirements wanted = requirements_for_install(order, world);
  wanted.framework = framework_named(order.framework, judge().matrix(), world);
  const Resolver resolver{wanted, world, judge, catalog};
  Resolution resolution = resolve_and_report(resolver, world);
  report_verdict(resolution.installs, judge(), world);
  for (const Resolved& each :
       order.components.without.empty() ? std::vector<Resolved>() : resolution.installs) {
    mention_kept_components(each.plan, order, world);
  }
  execute(resolution, resolver, world);
  if (!order.dry_run) {
    world.reporter.log_on_error([&] { mention_how_to_select(resolution.plans(), order, world); });
  }
  return resolution.all();
}

std::vector<LocalPlan> plan_files(const Order& order, const Path& scratch, FileHashes& hashes,
                                  const World& world) {
  const KnownReleases known = KnownReleases::load(world.root);
  const LocalSetting setting{order, known, world.root, detect_platform(world.variables)};
  Plan wanted;
  wanted.choice = order.components;
  wanted.components = choose_runfile_components(order.components, true, "a runfile");
  const std::vector<Piece> pieces =
      unpack_local_files(order.files, wanted, scratch, setting.platform, hashes, world.reporter);
  std::vector<LocalPlan> plans = plan_local_libraries(pieces, setting);
  if (auto toolkit = plan_local_toolkit(pieces, setting)) {
    plans.insert(plans.begin(), std::move(*toolkit));
  }
  return plans;
}

std::vector<Resolved> install_from_files(const Order& order, const World& world) {
  const ScratchLock scratch(world.root, world.reporter);
  Catalog catalog(world, order.source, world.reporter);
  const LazyJudge judge = lazy_judge(world);
  const Requirements wanted{.order = {.dry_run = order.dry_run},
                            .adds_gcc = !order.without_gcc && is_auto_gcc_on(world)};
  Resolution resolution;
  FileHashes hashes;
  for (const LocalPlan& local : plan_files(order, scratch.path(), hashes, world)) {
    const Plan& plan = local.plan;
    const Install install = world.root.install(*plan.package, plan.name);
    resolution.installs.push_back(
        {{{install.request(), Scope::command, "--from"}}, plan, install, plan.archives});
    report_verdict({resolution.installs.back()}, judge(), world);
    if (!order.dry_run) {
      install_and_report(
          plan, {order.force},
          [&](const Installer& installer) { return installer.publish(local, order.force, hashes); },
          world);
    }
  }
  execute_gcc(resolution, {wanted, world, judge, catalog}, world);
  return resolution.all();
}

}  // namespace

std::vector<Resolved> install_order(const Order& order, const World& world) {
  if (order.locked && !order.files.empty()) {
    throw Error(
        k_usage,
        "--locked cannot be combined with --from, because the lock says where its files come from")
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
