#include "cudaenv/manage/install/upgrade.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/install/added_files.hpp"
#include "cudaenv/manage/install/execute.hpp"
#include "cudaenv/manage/install/uninstall.hpp"
#include "cudaenv/manage/install/upgrade_planner.hpp"
#include "cudaenv/manage/projects.hpp"
#include "cudaenv/manage/share/lock.hpp"
#include "cudaenv/select/pin_editor.hpp"
#include "cudaenv/select/pin_files.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

/// Packages that are selected together, and what they move to.
struct Batch {
  std::optional<Pin> pin{};
  std::vector<Upgrade> upgrades{};
  std::vector<Plan> unchanged{};

  std::vector<Plan> plans() const {
    return collect(upgrades, [](auto& each) { return each.to.plan; });
  }
};

Selection selection_by(const Pin& pin, const World& world) {
  const bool is_global = pin.file == world.root.version_file();
  return select_by_files(world, is_global ? Path() : pin.file.parent_path());
}

Batch plan_pin(const Pin& pin, const UpgradePlanner& planner, const World& world) {
  const Selection selection = selection_by(pin, world);
  ComponentChoice components = selection.components;
  components.need(needed_components(pin.requests));
  const Version before = toolkit_version(selection.toolkit, world.variables).value_or(Version());
  Version cuda = before;
  Batch batch{pin};
  for (const Request& request : filtered(pin.requests, std::not_fn(&Request::is_system_or_none))) {
    const Choice& choice = *selection.find(request.package());
    CurrentInstall now{request, choice.locked, components.share_of(request.package())};
    if (choice.install) {
      now.held = read_receipt(*choice.install);
    }
    if (auto to = planner.plan(now, cuda, cuda.series() != before.series())) {
      cuda = to->plan.package == &toolkit_package() ? to->plan.name.version : cuda;
      batch.upgrades.push_back({now.name(), std::move(*to), pin.file});
    } else if (now.held) {
      batch.unchanged.push_back(*now.held);
    }
  }
  return batch;
}

Batch plan_project(const std::vector<Pin>& pins, const UpgradeOrder& order,
                   const UpgradePlanner& planner, const World& world) {
  for (const Package* package :
       order.words.empty() ? std::vector<const Package*>() : planner.packages()) {
    const Request* request = find_request(pins.front().requests, *package);
    if (request == nullptr || request->is_system_or_none()) {
      const bool is_inherited =
          find_request(pins.back().requests, *package) != nullptr && pins.size() > 1;
      throw Error(k_not_selected, "{} pins no {}", world.display(pins.front().file), package->title)
          .with_hint(
              "{}",
              is_inherited
                  ? "run this in " + world.display(pins.back().file.parent_path())
                  : "pin one with `cudaenv local`, or add `--all` to upgrade what is installed");
    }
  }
  return plan_pin(pins.front(), planner, world);
}

bool is_no_newer(const Version& version, const Request& named) {
  return version.first(named.version().size()) <= named.version();
}

/// The newest of each series; for a version that is named, the one that is nearest below it.
std::vector<Install> installs_to_move(const Package& package, const UpgradePlanner& planner,
                                      const World& world) {
  const Request* named = find_request(planner.named(), package);
  const auto line_of = [&](const Install& each) {
    return InstallName{patch_series(package, each.name.version), each.name.cuda,
                       each.name.provenance};
  };
  std::vector<Install> newest;
  for (const Install& install : world.root.installs(package)) {
    if (named != nullptr && is_no_newer(install.name.version, *named)) {
      return {install};
    }
    if (named != nullptr && install.name.version.series() == named->version().series()) {
      throw Error(k_usage, "{} is installed, and is newer than {}", install.title(), named->str())
          .with_hint("to have that one too, run `cudaenv install {}`", named->spec());
    }
    if (!contains(newest, line_of(install), line_of)) {
      newest.push_back(install);
    }
  }
  if (named != nullptr) {
    throw Error(k_not_installed, "neither {} nor an earlier release is installed", named->title())
        .with_hint("run `cudaenv install {}`", named->spec());
  }
  for (const Install& install : filtered(newest, std::mem_fn(&Install::shared))) {
    world.reporter.note(install.title() +
                        " is in a shared site root, so only its administrator can upgrade it.");
  }
  if (newest.empty() && planner.packages().size() < all_packages().size()) {
    world.reporter.note(fmt::format("No {} is installed.", package.title));
  }
  return filtered(newest, std::not_fn(&Install::shared));
}

std::vector<Batch> plan_installs(const UpgradePlanner& planner, const World& world) {
  std::vector<Batch> batches;
  UpgradePlanner for_the_rest = planner;
  std::vector<Install> covered;
  if (const auto global = read_pin(world.root.version_file())) {
    // An older version that is named means that install, and does not take the global choice back.
    UpgradePlanner for_global = planner;
    const Selection selection = selection_by(*global, world);
    for (const Request& named : planner.named()) {
      const Install* install = selection.install_of(named.package());
      const bool moves = install != nullptr &&
                         find_request(global->requests, named.package()) != nullptr &&
                         is_no_newer(install->name.version, named);
      (moves ? for_the_rest : for_global).leave(named.package());
    }
    batches.push_back(plan_pin(*global, for_global, world));
    for (const Request& request : global->requests) {
      if (const Install* install = selection.install_of(request.package());
          install != nullptr && contains(for_global.packages(), install->package)) {
        covered.push_back(*install);
      }
    }
  }
  for (const Package* package : for_the_rest.packages()) {
    for (const Install& install : installs_to_move(*package, for_the_rest, world)) {
      const CurrentInstall now{Request(*package, install.name.str()), read_receipt(install)};
      if (auto plan = contains(covered, install.prefix, &Install::prefix)
                          ? std::nullopt
                          : for_the_rest.plan(now, {}, false)) {
        batches.push_back({std::nullopt, {{install.name, std::move(*plan)}}});
      }
    }
  }
  return batches;
}

// A pin of `12.4` follows as soon as 12.4.2 is there, so this comes before any download.
void approve(Batch& batch, const UpgradeOrder& order, const Judge& judge, const World& world) {
  std::vector<Plan> plans = batch.plans();
  append(plans, batch.unchanged);
  const Findings findings = judge_plans(plans, judge);
  const Finding* fault = find_by(findings, Verdict::incompatible, &Finding::verdict);
  if (fault != nullptr && batch.pin && !order.force && !order.dry_run) {
    throw as_error(*fault).with_hint("nothing was changed; to upgrade anyway, add `--force`");
  }
  report_findings(findings, world);
  for (Upgrade& upgrade : batch.upgrades) {
    upgrade.verdict = verdict_of(findings);
  }
}

/// Those that pin only a library take their toolkit from the file that has changed.
void mention_other_projects(const std::vector<KnownProject>& before, const World& world) {
  for (const KnownProject& project : known_projects(world)) {
    const KnownProject* earlier = find_by(before, project.folder, &KnownProject::folder);
    if (!project.clashes.empty() && earlier != nullptr && earlier->clashes.empty()) {
      world.reporter.warn(Error(k_incompatible,
                                "the project in {} now gets the new toolkit too: {}",
                                world.display(project.folder), project.clashes.front().what())
                              .with_hint("in that project, upgrade the library to `latest`, or pin "
                                         "the old toolkit with `cudaenv local`"));
    }
  }
}

/// As loose as it was, or as what the user has named, where that selects the new release.
Request moved_request(const Request& pinned, const Plan& to, const Specs& named, bool is_locked,
                      const Root& root) {
  const Request* asked = find_request(named, *to.package);
  const std::size_t fewest =
      std::max(pinned.version().size(), asked != nullptr ? asked->version().size() : 0);
  const std::size_t most = to.name.version.size();
  for (std::size_t size = std::min(fewest, most); size <= most; ++size) {
    const InstallName name{
        to.name.version.first(size), pinned.pattern().cuda.empty() ? Version() : to.name.cuda,
        pinned.pattern().names_its_origin() ? to.name.provenance : Provenance::nvidia};
    Request request = size == 0 ? pinned : Request(*to.package, name.str());
    const auto matches = filtered(root.matching(request),
                                  [&](auto& each) { return each.name.cuda == to.name.cuda; });
    if (is_locked || (!matches.empty() && matches.front().name == to.name)) {
      return request;
    }
  }
  return {*to.package, to.name.str()};
}

void switch_pin(const Batch& batch, const Specs& named, const World& world) {
  const Pin& pin = batch.pin.value();
  const Path lock_file = lock_file_beside(pin.file);
  const bool is_locked = pin.file != world.root.version_file() && is_file(lock_file);
  PinEditor editor(pin.file);
  Strings changes;
  for (const Plan& plan : batch.plans()) {
    const Request& pinned = *find_request(pin.requests, *plan.package);
    if (const Request moved = moved_request(pinned, plan, named, is_locked, world.root);
        moved.str() != pinned.str()) {
      editor.set(moved);
      changes.push_back(moved.spec());
    }
  }
  // Another platform may lack the release, and then neither file changes.
  const auto lock =
      is_locked ? std::optional(moved_lock(editor.result(), batch.plans(), world)) : std::nullopt;
  // The lock goes first: if this is killed in between, the next upgrade still finds the old pin.
  const std::string earlier = lock ? read_file(lock_file).value_or("") : "";
  if (lock) {
    replace_file(lock_file, lock->text());
  }
  try {
    if (!changes.empty()) {
      editor.save();
      world.reporter.note(
          fmt::format("{} now says {}.", world.display(pin.file), enumerate(changes)));
    }
  } catch (const std::runtime_error&) {
    if (lock) {
      replace_file(lock_file, earlier);
    }
    throw;
  }
  if (lock) {
    world.reporter.note(
        fmt::format("Wrote {}; commit it with {}.", world.display(lock_file), k_pin_name));
  }
}

/// What the user has added to an install is for its series, so it follows only a patch release.
void pass_on_added_files(const Upgrade& upgrade, bool is_a_patch, const World& world) {
  const Install& to = upgrade.to.install;
  const auto from = world.root.find(*to.package, upgrade.from);
  const Strings added = from && from->name != to.name ? added_files(from->folder()) : Strings();
  const Strings left = is_a_patch && !to.shared
                           ? carry_over(added, from ? from->folder() : Path(), to.folder())
                           : added;
  if (left.size() < added.size()) {
    world.reporter.note(fmt::format("{} also has the files that you added to {} ({}).", to.title(),
                                    from->title(), describe_files(added)));
  }
  if (!left.empty()) {
    world.reporter.warn(Error(k_refused,
                              "the files that you added to {} ({}) were not copied to {}",
                              from->title(), describe_files(left), to.title())
                            .with_hint("they are still in {}; for cuDNN, run `cudaenv install "
                                       "cudnn latest` to get the build that fits",
                                       world.display(from->folder())));
  }
}

void execute_batch(Batch& batch, const Specs& named, const Resolver& outer, const World& world) {
  Requirements wanted = outer.wanted;
  wanted.selection = batch.pin ? std::optional(selection_by(*batch.pin, world)) : std::nullopt;
  const Resolver resolver{wanted, world, outer.judge, outer.offers};
  Resolution resolution{collect(batch.upgrades, &Upgrade::to)};
  resolve_compiler(resolver, resolution);
  execute(resolution, resolver, world);
  batch.upgrades.front().gcc = resolution.gcc;
  for (std::size_t index = 0; index < batch.upgrades.size() && !wanted.order.dry_run; ++index) {
    Upgrade& upgrade = batch.upgrades[index];
    const Plan& to = (upgrade.to = resolution.installs[index]).plan;
    const bool is_of_a_project = batch.pin && batch.pin->file != world.root.version_file();
    const bool is_a_patch = patch_series(*to.package, to.name.version) ==
                            patch_series(*to.package, upgrade.from.version);
    pass_on_added_files(upgrade, is_a_patch, world);
    if (!is_of_a_project && is_a_patch) {
      edit_records(
          [&](ProjectRecord& record) {
            if (Request* ran =
                    find_by(record.ran, to.package->spec(upgrade.from.str()), &Request::spec)) {
              *ran = upgrade.to.install.request();
            }
          },
          world);
    }
  }
  if (batch.pin && !wanted.order.dry_run) {
    switch_pin(batch, named, world);
  }
}

}  // namespace

std::vector<Upgrade> upgrade_versions(const UpgradeOrder& order, const World& world) {
  unwind_on_interrupt();
  Catalog catalog(world, order.source, world.reporter);
  const Requirements wanted{.order = {.source = order.source, .dry_run = order.dry_run},
                            .adds_gcc = is_auto_gcc_on(world)};
  const LazyJudge judge = lazy_judge(world);
  const Resolver resolver{wanted, world, judge, catalog};
  const UpgradePlanner planner(order, resolver, world);
  std::vector<Pin> pins = order.all ? std::vector<Pin>() : PinFiles(world).projects();
  std::erase_if(pins, [](const Pin& pin) { return pin.requests.empty(); });
  std::vector<Batch> batches = pins.empty()
                                   ? plan_installs(planner, world)
                                   : std::vector{plan_project(pins, order, planner, world)};
  std::erase_if(batches, [](const Batch& batch) { return batch.upgrades.empty(); });
  for (Batch& batch : batches) {
    approve(batch, order, judge(), world);
  }
  const auto before = world.reporter.log_on_error([&] { return known_projects(world); });
  std::vector<Upgrade> upgrades;
  for (Batch& batch : batches) {
    if (!order.dry_run) {
      recover_from_killed_runs(world);
    }
    execute_batch(batch, planner.named(), resolver, world);
    append(upgrades, batch.upgrades);
  }
  if (!order.dry_run) {
    world.reporter.log_on_error([&] { mention_other_projects(before, world); });
    remember_project(world);
  }
  return upgrades;
}

}  // namespace cudaenv
