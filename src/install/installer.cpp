#include "cudaenv/install/installer.hpp"

#include "cudaenv/install/file_list.hpp"
#include "cudaenv/install/leftovers.hpp"
#include "cudaenv/install/library_files.hpp"
#include "cudaenv/install/receipt.hpp"
#include "cudaenv/install/slot.hpp"
#include "cudaenv/install/standard_tree.hpp"
#include "cudaenv/install/unpack.hpp"

namespace cudaenv {
namespace {

bool has_packaging(const Plan& plan, Packaging packaging) {
  return std::ranges::find(plan.archives, packaging, &Archive::packaging) != plan.archives.end();
}

/// What the tree holds once the archives of `added` have joined whatever `earlier` records.
Plan updated_receipt(Plan added, const std::optional<Plan>& earlier) {
  // Which components a runfile has is known only once it is unpacked.
  if (has_packaging(added, Packaging::runfile)) {
    added.components = added.archives.front().parts;
  } else if (has_packaging(added, Packaging::patch)) {
    added.components.clear();
  }
  if (!earlier) {
    return added;
  }
  Plan receipt = *earlier;
  receipt.choice = added.choice.profile ? added.choice : earlier->choice;
  std::erase_if(receipt.archives, [&](const Archive& held) {
    return std::ranges::any_of(added.archives, [&](const Archive& archive) {
      return archive.component == held.component &&
             (archive.sha256 == held.sha256 || added.package->is_toolkit());
    });
  });
  receipt.archives.insert(receipt.archives.end(), added.archives.begin(), added.archives.end());
  for (const std::string& component : added.components) {
    add_unique(receipt.components, component);
  }
  return receipt;
}

std::optional<Plan> receipt_to_extend(const Slot& slot, bool reinstall) {
  return slot.is_filled() && !reinstall ? std::optional(read_receipt(slot.install()))
                                        : std::nullopt;
}

void write_records(const Path& tree, const Plan& receipt, const Platform& platform, bool patched) {
  if (patched) {
    link_newest_libraries(tree / "targets" / platform.target / "lib");
  }
  if (receipt.package->is_toolkit()) {
    write_version_file(tree, receipt);
  }
  write_receipt(tree, receipt);
}

// Archives are kept until they are unpacked, and unpack to no less than their own size.
void require_room(const Plan& plan, const Path& folder, std::uint64_t downloaded) {
  const std::uint64_t size = download_size(plan.archives);
  const std::uint64_t needed = (2 * size) - std::min(downloaded, size);
  std::error_code unknown;
  const fs::space_info space = fs::space(folder, unknown);
  if (!unknown && space.capacity > 0 && space.available < needed) {
    throw Error("{} needs at least {}, and {} has {} free", plan.title(), format_size(needed),
                folder.string(), format_size(space.available))
        .with_hint("try `--profile minimal` or `--without static`, or move CUDAENV_ROOT");
  }
}

InstallResult put_in_place(const Installer& installer, const Slot& slot, const Plan& added,
                           const Path& tree, const std::optional<Plan>& earlier,
                           FileHashes& hashes) {
  const Platform platform = detect_platform(installer.situation.variables);
  if (!earlier && !added.package->is_toolkit() && !has_shared_library(tree)) {
    throw Error("{} holds no shared library of {}", added.archives.front().component, added.title())
        .with_hint(
            "with packages, give the runtime one together with the -dev one; with an "
            "archive for several toolkits, check `--cuda`");
  }
  complete_tree(tree, added, platform);
  write_file_list(tree, earlier ? slot.install().prefix : Path(), hashes);
  const Plan receipt = updated_receipt(added, earlier);
  const bool patched = has_packaging(added, Packaging::patch);
  if (earlier) {
    slot.extend(tree);
    write_records(slot.install().prefix, receipt, platform, patched);
    return InstallResult::extended;
  }
  write_records(tree, receipt, platform, patched);
  installer.decorate(tree, slot.install());
  slot.publish(tree);
  return InstallResult::installed;
}

bool adds_nothing(const LocalPlan& local, const Plan& earlier, const Path& prefix) {
  if (!local.plan.package->is_toolkit()) {
    return list_directory(local.tree / "include").size() <=
           list_directory(prefix / "include").size();
  }
  return std::ranges::all_of(local.plan.archives, [&](const Archive& archive) {
    const Archive* held = earlier.find_archive(archive.component);
    const auto is_held = [&](const std::string& part) {
      return contains(earlier.components, part);
    };
    const bool adds_static = held != nullptr && contains(held->left_out, "static") &&
                             !contains(archive.left_out, "static");
    return !adds_static && (archive.packaging == Packaging::runfile
                                ? std::ranges::all_of(archive.parts, is_held)
                                : held != nullptr || is_held(archive.component));
  });
}

}  // namespace

InstallResult Installer::fetch(
    const Plan& plan, bool reinstall, Catalog& catalog,
    const std::function<void(const std::vector<Archive>&)>& announce) const {
  const Slot slot(situation.root, situation.root.install(*plan.package, plan.name), reporter);
  // Read under the lock: another process may have done the work while this one waited.
  const auto earlier = receipt_to_extend(slot, reinstall);
  Plan added = plan;
  added.archives = missing_archives(plan, earlier ? &*earlier : nullptr);
  if (added.archives.empty()) {
    return InstallResult::unchanged;
  }
  if (plan.lacks_addresses) {
    throw Error("{} was removed while this install began", plan.title())
        .with_hint("run the install again");
  }
  require_room(added, situation.root.path(), size_of_tree(slot.downloads()));
  announce(added.archives);
  FileHashes hashes;
  const Workshop workshop{slot.staging(), slot.downloads(), detect_platform(situation.variables),
                          &catalog,       &reporter,        &hashes};
  const Path tree = unpack_archives(added, earlier ? &*earlier : nullptr, workshop);
  return put_in_place(*this, slot, added, tree, earlier, hashes);
}

InstallResult Installer::publish(const LocalPlan& local, bool reinstall, FileHashes& hashes) const {
  const Slot slot(situation.root, situation.root.install(*local.plan.package, local.plan.name),
                  reporter);
  const auto earlier = receipt_to_extend(slot, reinstall && !local.is_addition);
  if (earlier && !reinstall && adds_nothing(local, *earlier, slot.install().prefix)) {
    return InstallResult::unchanged;
  }
  return put_in_place(*this, slot, local.plan, local.tree, earlier, hashes);
}

}  // namespace cudaenv
