#include "cudaenv/resolve/lock.hpp"

#include "cudaenv/catalog/components.hpp"
#include "cudaenv/select/pin_files.hpp"
#include "cudaenv/store/receipt.hpp"

namespace cudaenv {
namespace {

Strings lines_for(const char* key, const Strings& names) {
  return collect(names, [&](const std::string& name) { return fmt::format("{} {}", key, name); });
}

}  // namespace

void require_same_archives(const Plan& receipt, const LockedInstall& locked) {
  for (const Archive& entry : locked.archives) {
    const Archive* held = receipt.find_archive(entry.component);
    if (held != nullptr && !entry.accepts(held->sha256)) {
      throw Error(k_lock_mismatch, "{} is installed, but its {} differs from the one in {}",
                  receipt.title(), entry.component, k_lock_name)
          .with_hint("run `cudaenv install --force` to install the locked one");
    }
  }
}

void require_whole(const LockedInstall& locked) {
  if (!locked.package->traits().has_components) {
    locked.require_archive_count();
    return;
  }
  Strings unlisted;
  if (locked.has_bundle() && locked.find_archive(locked.package->name) == nullptr) {
    unlisted = filtered(collect(locked.archives, &Archive::component),
                        [&](auto& name) { return !contains(locked.components, name); });
  }
  append(unlisted, filtered(locked.choice.with, [&](const std::string& word) {
           return word != "static" && !names_any(word, locked.components);
         }));
  locked.require_lines(lines_for("component", unlisted));
  // A conda lock's lines name conda's packages.
  const auto archive_of = [&](const std::string& component) {
    return locked.name.provenance == Provenance::conda
               ? recognise_component(component)->conda_names.front()
               : component;
  };
  locked.require_lines(
      lines_for("archive", collect(components_without_archives(locked), archive_of)));
  locked.require_archive_count();
}

Plan plan_locked(const LockedInstall& locked, const Order& order, const Offers& offers,
                 const Root& root) {
  require_whole(locked);
  Plan plan = locked;
  if (!order.source.empty() && !contains(offers.order(), plan.source)) {
    throw Error(k_lock_mismatch, "{} locks {} to the source {}", k_lock_name, plan.title(),
                plan.source)
        .with_hint("to change that, run `cudaenv lock --update --source {}`", order.source);
  }
  if (const auto install = root.find(*plan.package, plan.name); install && !order.force) {
    const Plan receipt = read_receipt(*install);
    require_same_archives(receipt, locked);
    if (missing_archives(plan, &receipt).empty()) {
      plan.lacks_addresses = true;
      return plan;
    }
  }
  Source& source = offers.source_of(plan.name);
  source.locate(plan);
  locked.require_lines(lines_for("archive", source.omitted_archives(plan)));
  return plan;
}

Error why_unlocked(const Choice& choice, const Situation& situation) {
  const Path file = lock_file_beside(choice.origin);
  if (is_planted(file)) {
    return Error(k_lock_mismatch, "{} belongs to another user, and is ignored", file.string())
        .with_hint("if you trust the file, make yourself its owner");
  }
  const auto lock = read_lock(file);
  if (!lock) {
    return Error(k_lock_mismatch, "there is no {}", file.string())
        .with_hint("run `cudaenv lock` to create it, and commit it");
  }
  const std::string platform = detect_platform(situation.variables).name;
  if (!contains(lock->platforms(), platform)) {
    return Error(k_lock_mismatch, "{} has no entry for the platform {}", file.string(), platform)
        .with_hint("run `cudaenv lock --platform {}`", platform);
  }
  return Error(k_lock_mismatch, "{} was made for {}, and does not match {}", file.string(),
               excerpt(lock->pinned), k_pin_name)
      .with_hint("run `cudaenv lock`");
}

}  // namespace cudaenv
