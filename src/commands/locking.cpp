#include "cudaenv/commands/locking.hpp"

#include "cudaenv/install/receipt.hpp"
#include "cudaenv/net/url.hpp"
#include "cudaenv/select/pin_files.hpp"

namespace cudaenv::commands {
namespace {

/// Whole for conda, which finds a package by its name; NVIDIA's archives still lack an address.
Plan plan_in_lock(const LockedInstall& locked) {
  Plan plan{locked.package, locked.name, locked.source(), locked.choice, locked.components};
  for (const LockedArchive& entry : locked.archives) {
    Archive& archive = plan.archives.emplace_back(
        Archive{entry.component, entry.version, "", entry.hashes.front(), entry.size});
    archive.earlier_uploads = entry.hashes;
    if (locked.name.provenance == Provenance::conda) {
      archive.packaging = Packaging::conda;
      archive.build = entry.build;
      archive.url = fmt::format("{}-{}-{}", entry.component, entry.version, entry.build);
    }
  }
  return plan;
}

void require_same_archives(const Plan& receipt, const LockedInstall& locked) {
  for (const LockedArchive& entry : locked.archives) {
    const Archive* held = receipt.find_archive(entry.component);
    if (held != nullptr && !contains(entry.hashes, held->sha256)) {
      throw Error("{} is installed with another {} than {} holds", receipt.title(), entry.component,
                  k_lock_name)
          .with_hint("`cudaenv install --force` installs the locked one");
    }
  }
}

void add_addresses(Plan& plan, Catalog& catalog) {
  Want want{Request(*plan.package, plan.name.str()), std::nullopt, plan.choice};
  // What a profile holds may differ between releases of cudaenv.
  want.choice.include(plan.components);
  want.dry_run = true;
  const Plan offered = catalog.plan_from_nvidia(want);
  plan.manifest_url = offered.manifest_url;
  for (Archive& archive : plan.archives) {
    const Archive* now = offered.find_archive(archive.component);
    if (now == nullptr || (!contains(archive.earlier_uploads, now->sha256) &&
                           !contains(now->earlier_uploads, archive.sha256))) {
      throw Error("{} of {} has changed since it was locked\n  locked  {}\n  offered {}",
                  archive.component, plan.title(), archive.sha256,
                  now != nullptr ? now->sha256 : "nothing")
          .with_hint("if you trust the change, run `cudaenv lock --update`");
    }
    archive.url = now->url;
    archive.packaging = now->packaging;
  }
}

}  // namespace

LockedInstall lock_entry(const Plan& plan, const std::string& platform) {
  LockedInstall locked{platform, plan.package, plan.name, plan.choice, plan.components};
  for (const Archive& archive : plan.archives) {
    if (archive.sha256.empty()) {
      throw Error("no hash is known for {}, so it cannot be locked", file_name_of(archive.url))
          .with_hint("pin another release, or go without a lock");
    }
    locked.archives.push_back(
        {archive.component, archive.version, archive.build, archive.size,
         archive.earlier_uploads.empty() ? Strings{archive.sha256} : archive.earlier_uploads});
  }
  std::ranges::sort(locked.components);
  // A runfile and its patches keep the order in which they are applied.
  if (plan.archives.front().packaging != Packaging::runfile) {
    std::ranges::sort(locked.archives, {}, &LockedArchive::component);
  }
  return locked;
}

Plan plan_locked(const LockedInstall& locked, const InstallOptions& options, Catalog& catalog,
                 const Root& root) {
  Plan plan = plan_in_lock(locked);
  if (!options.source.empty() && !contains_text(options.source, plan.source)) {
    throw Error("{} holds {} from the source {}", k_lock_name, plan.title(), plan.source)
        .with_hint("to change that, run `cudaenv lock --update --source {}`", options.source);
  }
  if (const auto install = root.find(*plan.package, plan.name); install && !options.force) {
    const Plan receipt = read_receipt(*install);
    require_same_archives(receipt, locked);
    if (missing_archives(plan, &receipt).empty()) {
      plan.lacks_addresses = true;
      return plan;
    }
  }
  if (plan.name.provenance == Provenance::nvidia) {
    add_addresses(plan, catalog);
  }
  return plan;
}

Error why_unlocked(const Choice& choice, const Situation& situation) {
  const Path file = lock_file_beside(choice.origin);
  if (is_planted(file)) {
    return Error("{} belongs to another user, and is ignored", file.string())
        .with_hint("if you trust it, make it yours");
  }
  const auto lock = read_lock(file);
  if (!lock) {
    return Error("there is no {}", file.string()).with_hint("run `cudaenv lock`, and commit it");
  }
  const std::string platform = detect_platform(situation.variables).name;
  if (!contains(lock->platforms(), platform)) {
    return Error("{} has nothing for {}", file.string(), platform)
        .with_hint("run `cudaenv lock --platform {}`", platform);
  }
  return Error("{} was made for {}, and does not match {}", file.string(), excerpt(lock->pinned),
               k_pin_name)
      .with_hint("run `cudaenv lock`");
}

std::vector<Situation> on_platforms(const Strings& names, const Situation& situation) {
  Strings platforms;
  for (const std::string& name : split_words(replace_all(join(names, " "), ",", " "))) {
    try {
      add_unique(platforms, detect_platform({{"CUDAENV_PLATFORM", name}}).name);
    } catch (const Error&) {
      throw Error("there is no platform {}", excerpt(name))
          .with_hint("the platforms are x86_64, sbsa, jetson and ppc64le")
          .as(Failure::usage);
    }
  }
  if (platforms.empty()) {
    platforms = {detect_platform(situation.variables).name};
  }
  std::ranges::sort(platforms);
  std::vector<Situation> situations;
  for (const std::string& platform : platforms) {
    situations.emplace_back(situation).variables["CUDAENV_PLATFORM"] = platform;
  }
  return situations;
}

}  // namespace cudaenv::commands
