#include "cudaenv/install/installer.hpp"

#include "cudaenv/install/receipt.hpp"
#include "cudaenv/install/slot.hpp"
#include "cudaenv/install/standard_tree.hpp"
#include "cudaenv/install/unpack.hpp"

namespace cudaenv {
namespace {

/// What the tree holds once `added` has joined whatever `earlier` records.
Plan updated_receipt(Plan plan, const std::vector<Archive>& added,
                     const std::optional<Plan>& earlier) {
  plan.archives = added;
  if (!earlier) {
    return plan;
  }
  for (const Archive& archive : earlier->archives) {
    if (plan.find_archive(archive.component) == nullptr) {
      plan.archives.push_back(archive);
    }
  }
  for (const std::string& component : earlier->components) {
    add_unique(plan.components, component);
  }
  return plan;
}

void write_records(const Path& tree, const Plan& receipt) {
  if (receipt.package->is_toolkit()) {
    write_version_file(tree, receipt);
  }
  write_receipt(tree, receipt);
}

}  // namespace

InstallResult run_plan(const InstallRequest& request, const Situation& situation, Catalog& catalog,
                       Reporter& reporter) {
  const Plan& plan = request.plan;
  const Install install = situation.root.install(*plan.package, plan.name);
  const Slot slot(situation.root, install, reporter);
  // Read under the lock: another process may have done the work while this one waited.
  const auto earlier =
      slot.is_filled() && !request.reinstall ? std::optional(read_receipt(install)) : std::nullopt;
  std::vector<Archive> archives = missing_archives(plan, earlier ? &*earlier : nullptr);
  if (archives.empty()) {
    return InstallResult::unchanged;
  }
  request.announce(archives);
  const Workshop workshop{
      slot.staging(),
      situation.root.cache() / "downloads" / (plan.package->name + "-" + plan.name.str()),
      detect_platform(situation.variables), &catalog, &reporter};
  const Path tree = unpack_archives(plan, archives, workshop);
  complete_tree(tree, plan, workshop.platform);
  const Plan receipt = updated_receipt(plan, archives, earlier);
  if (earlier) {
    slot.extend(tree);
    write_records(install.prefix, receipt);
  } else {
    write_records(tree, receipt);
    request.decorate(tree);
    slot.publish(tree);
  }
  fs::remove_all(workshop.downloads);
  return earlier ? InstallResult::extended : InstallResult::installed;
}

}  // namespace cudaenv
