#include "cudaenv/manage/locking.hpp"

#include "cudaenv/catalog/resolve.hpp"
#include "cudaenv/manage/known_projects.hpp"
#include "cudaenv/select/pin_files.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

/// Throws unless the nearest file names a version.
PinFiles project_files(const World& world) {
  PinFiles files(world);
  world.warn_of(files.ignored());
  if (files.nearest() == nullptr ||
      std::ranges::all_of(files.nearest()->requests, &Request::steps_aside)) {
    throw Error(k_usage, "no {} here or above names a version to lock", k_pin_name)
        .with_hint("pin one first, as in `cudaenv local 12.4`");
  }
  return files;
}

/// With `--update` a damaged lock is written over, but one from a later cudaenv never is.
LockFile earlier_lock(const Path& file, bool update) {
  try {
    return is_planted(file) ? LockFile() : read_lock(file).value_or(LockFile());
  } catch (const Error& error) {
    if (!update || !error.is(k_bad_lock)) {
      throw;
    }
    return {};
  }
}

LockedInstall lock_entry(const Plan& plan, const std::string& platform) {
  LockedInstall locked{plan, platform};
  for (Archive& archive : locked.archives) {
    if (archive.sha256.empty()) {
      throw Error(k_no_hash, "no hash is known for {}, so it cannot be locked", archive.file_name())
          .with_hint("pin another release, or go without a lock");
    }
    add_unique(archive.earlier_uploads, archive.sha256);
  }
  // Only of conda would it take a solve to tell that a line is lost.
  locked.is_counted = plan.name.provenance == Provenance::conda;
  std::ranges::sort(locked.components);
  // A runfile and its patches keep the order in which they are applied.
  if (plan.archives.front().packaging != Packaging::runfile) {
    std::ranges::sort(locked.archives, {}, &Archive::component);
  }
  return locked;
}

/// The names that the package has had: what is locked or tried stays, while the pin allows it.
std::vector<InstallName> names_to_keep(const Package& package, const auto& plans) {
  const auto counts = [&](const Plan& plan) {
    return plan.package == &package && contains(source_names(), plan.source);
  };
  return collect(filtered(plans, counts), &Plan::name);
}

Plan plan_to_lock(Want want, const std::vector<InstallName>& kept, Catalog& catalog) {
  if (want.request.pattern().origin().is_adopted) {
    throw Error(k_unsupported,
                "{} is linked to files on this machine, so it has no archives to lock",
                want.request.title())
        .with_hint("pin {} instead", want.request.version().str());
  }
  want.dry_run = true;
  const InstallName* name = find_first(kept, [&](const InstallName& each) {
    return want.request.matches(each) && (!want.cuda || each.serves(*want.cuda));
  });
  if (name == nullptr) {
    return catalog.plan(want);
  }
  want.request = Request(want.request.package(), name->str());
  return resolve(catalog.source_of(*name), want);
}

/// What a lock is made from.
struct Basis {
  std::vector<Pin> pins;    ///< The nearest first.
  const LockFile* earlier;  ///< Null where nothing is to be kept.
  std::vector<Plan> moved_to{};
};

void add_platform(LockFile& lock, const Basis& basis, const Situation& situation,
                  Catalog& catalog) {
  const auto& [pins, earlier, moved_to] = basis;
  const std::string platform = detect_platform(situation.variables).name;
  const bool is_windows = is_for_windows(situation.variables);
  std::optional<Version> cuda;
  if (const Request* toolkit = find_request(pins.back().requests, toolkit_package());
      toolkit != nullptr && !toolkit->version().empty()) {
    cuda = toolkit->version();
  }
  for (const Package& package : all_packages()) {
    const Request* request = find_request(pins.front().requests, package);
    if (request == nullptr || request->steps_aside() || (is_windows && package.is_linux_only)) {
      continue;
    }
    const bool is_the_toolkit = &package == &toolkit_package();
    ComponentChoice components =
        is_windows ? components_of(pins).for_windows() : components_of(pins);
    components.need(needed_components(pins.front().requests));
    const Want want{*request, is_the_toolkit ? std::nullopt : cuda, components.share_of(package)};
    std::vector<InstallName> kept = names_to_keep(package, lock.installs);
    append(kept, names_to_keep(package, moved_to));
    const LockedInstall* held = nullptr;
    if (earlier != nullptr) {
      append(kept, names_to_keep(package, earlier->installs));
      append(kept, names_to_keep(package, read_receipts(situation.root, package)));
      const bool stays =
          earlier->pinned == lock.pinned && !contains(moved_to, &package, &Plan::package);
      held = stays ? earlier->find(platform, package) : nullptr;
    }
    std::erase_if(
        kept, [&](const InstallName& name) { return is_windows && !name.origin().is_original; });
    if (held != nullptr) {
      require_whole(*held);
    }
    lock.installs.push_back(held != nullptr && request->matches(held->name)
                                ? *held
                                : lock_entry(plan_to_lock(want, kept, catalog), platform));
    cuda = is_the_toolkit ? lock.installs.back().name.version : cuda;
  }
}

LockFile lock_for(const Basis& basis, const Strings& platforms, const std::string& source,
                  const World& world) {
  LockFile lock{summary_of(basis.pins.front().requests, basis.pins.front().components)};
  for (const Situation& situation : on_platforms(platforms, world)) {
    failing_in(detect_platform(situation.variables).name, [&] {
      Catalog catalog(situation, source, world.reporter);
      add_platform(lock, basis, situation, catalog);
    });
  }
  return lock;
}

/// The pin decides what is locked, though the project may have been tried with other components.
void mention_other_components(const LockFile& lock, const Pin& pin, const World& world) {
  const LockedInstall* locked = lock.find(detect_platform(world.variables).name, toolkit_package());
  const std::vector<Plan> receipts = read_receipts(world.root, toolkit_package());
  const Plan* receipt = locked != nullptr ? find_by(receipts, locked->name, &Plan::name) : nullptr;
  if (receipt == nullptr) {
    return;
  }
  ComponentChoice unsaid = receipt->choice;
  if (pin.components.profile || unsaid.profile == locked->choice.profile) {
    unsaid.profile.reset();
    std::erase_if(unsaid.with, [&](auto& word) {
      return names_any(word, locked->components) || contains(locked->choice.with, word);
    });
  }
  if (!pin.components.empty()) {
    unsaid.without.clear();
  }
  if (!unsaid.empty()) {
    world.reporter.warn(
        Error(k_lock_mismatch, "{} is locked with `{}`, but installed here with `{}`",
              locked->title(), join(locked->choice.lines(), "`, `"),
              join(receipt->choice.lines(), "`, `"))
            .with_hint("to lock what is installed, add `{}` to {}, and run `cudaenv lock` again",
                       join(unsaid.lines(), "` and `"), world.display(pin.file)));
  }
}

}  // namespace

void lock_project(const Strings& platforms, const std::string& source, bool update,
                  const World& world) {
  const PinFiles files = project_files(world);
  const Pin& pin = files.projects().front();
  const Path file = lock_file_beside(pin.file);
  const LockFile earlier = earlier_lock(file, update);
  Strings wanted = platforms;
  if (platforms.empty() || !update) {
    append(wanted, earlier.platforms());
  }
  const LockFile lock = lock_for({files.projects(), update || !source.empty() ? nullptr : &earlier},
                                 wanted, source, world);
  const bool changed = read_file(file) != lock.text();
  if (changed) {
    replace_file(file, lock.text());
  }
  for (const LockedInstall& install : lock.installs) {
    world.reporter.note(fmt::format("{}: {} {} from {}", install.platform, install.package->title,
                                    install.name.str(), install.source));
  }
  if (std::ranges::any_of(lock.platforms(),
                          [](auto& name) { return name.starts_with("windows"); })) {
    mention_linux_only(pin.requests, world);
  }
  mention_other_components(lock, pin, world);
  remember_project(world);
  world.reporter.note(
      changed ? fmt::format("Wrote {}; commit it with {}.", world.display(file), k_pin_name)
              : world.display(file) + " is unchanged.");
}

LockFile moved_lock(const Pin& pin, const std::vector<Plan>& moved_to, const World& world) {
  const LockFile earlier = earlier_lock(lock_file_beside(pin.file), false);
  Basis basis{PinFiles({world.root, world.variables, pin.file.parent_path()}).projects(), &earlier,
              moved_to};
  basis.pins.at(0) = pin;
  Strings sources = distinct(earlier.installs, &Plan::source);
  append(sources, collect(moved_to, &Plan::source));
  return lock_for(basis, earlier.platforms(), join(sources, ","), world);
}

}  // namespace cudaenv
