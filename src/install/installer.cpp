#include "cudaenv/install/installer.hpp"

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/install/added_files.hpp"
#include "cudaenv/install/file_list.hpp"
#include "cudaenv/install/leftovers.hpp"
#include "cudaenv/install/transaction.hpp"
#include "cudaenv/install/tree_shape.hpp"
#include "cudaenv/install/unpack.hpp"

namespace cudaenv {
namespace {

/// What the tree holds once the archives of `added` have joined whatever `earlier` records.
Plan updated_receipt(Plan added, const std::optional<Plan>& earlier) {
  // Which components a runfile has is known only once it is unpacked.
  if (contains(added.archives, Packaging::runfile, &Archive::packaging)) {
    added.components = added.archives.front().parts;
  } else if (contains(added.archives, Packaging::patch, &Archive::packaging)) {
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
             (archive.sha256 == held.sha256 || added.package->traits().has_components);
    });
  });
  append(receipt.archives, added.archives);
  append(receipt.components, added.components);
  receipt.components = distinct(receipt.components);
  return receipt;
}

std::optional<Plan> receipt_to_extend(const InstallTransaction& transaction, bool reinstall) {
  return transaction.is_filled() && !reinstall ? std::optional(read_receipt(transaction.install()))
                                               : std::nullopt;
}

void write_records(const Path& tree, Plan receipt, const Platform& platform, bool patched) {
  if (patched) {
    link_newest_libraries(tree / "targets" / platform.target / "lib");
  }
  shape_of(*receipt.package).label(tree, receipt);
  receipt.size = listed_size(tree);
  write_receipt(tree, receipt);
}

// Archives are kept until they are unpacked, and unpack to no less than their own size.
void require_room(const Plan& plan, const Path& folder, std::uint64_t downloaded) {
  const std::uint64_t size = download_size(plan.archives);
  const std::uint64_t needed = (2 * size) - std::min(downloaded, size);
  std::error_code unknown;
  const fs::space_info space = fs::space(folder, unknown);
  if (!unknown && space.capacity > 0 && space.available < needed) {
    throw Error(k_storage, "{} needs at least {}, and {} has {} free", plan.title(),
                format_size(needed), folder.string(), format_size(space.available))
        .with_hint("try `--profile minimal` or `--without static`, or move CUDAENV_ROOT");
  }
}

bool is_for_another_system(const Path& program) {
  constexpr std::size_t k_processor_at = 18;
  constexpr std::size_t k_enough = k_processor_at + 2;
  const std::string start = read_file(program, k_enough).value_or("");
  if (start.size() == k_enough && start.starts_with("\177ELF")) {
    return !read_file(this_executable(), k_enough)
                .value_or("")
                .ends_with(start.substr(k_processor_at));
  }
  // macOS's, thin or fat.
  return start.find("\xFA\xED\xFE") == 1 || start.starts_with("\xCA\xFE\xBA\xBE");
}

/// Empty if it starts.
std::string complaint_of(const Path& nvcc, const Variables& variables) {
  try {
    const Outcome outcome = run_process({{nvcc, "--version"}, variables, std::chrono::seconds(60)});
    return outcome.status == 0
               ? ""
               : fmt::format("it ends with status {}\n{}", outcome.status, trim(outcome.errors));
  } catch (const Error& error) {
    return error.what();
  }
}

/// Throws if `tree` has an nvcc that was built for this system, and does not start.
void require_starting_nvcc(const Path& tree, const Plan& plan, const Variables& variables) {
  const Path nvcc = tree / k_own_system.nvcc;
  if (!is_file(nvcc) || is_for_another_system(nvcc)) {
    return;
  }
  if (const std::string complaint = complaint_of(nvcc, variables); !complaint.empty()) {
    throw Error(k_bad_file, "the nvcc of {} does not start, so nothing was changed", plan.title())
        .with_details(split(trim(complaint), '\n'))
        .with_hint("it needs {}", k_own_system.nvcc_needs);
  }
}

/// The user's files stay in the install, unless `tree` brings others of the same names.
void keep_added_files(const Installer& installer, const Install& install, const Path& tree,
                      bool is_replaced) {
  const Strings added = is_real_folder(install.prefix) ? added_files(install.prefix) : Strings();
  set_aside((is_replaced ? carry_over : clashing_files)(added, install.prefix, tree), install,
            installer.situation.root, installer.reporter);
}

InstallResult put_in_place(const Installer& installer, const InstallTransaction& transaction,
                           const Plan& added, const Path& tree, const std::optional<Plan>& earlier,
                           FileHashes& hashes) {
  const Platform platform = detect_platform(installer.situation.variables);
  const TreeShape shape = shape_of(*added.package);
  if (!earlier && !shape.is_enough(tree)) {
    throw Error(k_bad_file, "{} contains no shared library of {}", added.archives.front().component,
                added.title())
        .with_hint(
            "with packages, give the runtime one together with the -dev one; with an "
            "archive for several toolkits, check `--cuda`");
  }
  shape.complete(tree, added, platform);
  require_starting_nvcc(tree, added, installer.situation.variables);
  write_file_list(tree, earlier ? transaction.install().prefix : Path(), hashes);
  keep_added_files(installer, transaction.install(), tree, !earlier);
  const Plan receipt = updated_receipt(added, earlier);
  const bool patched = contains(added.archives, Packaging::patch, &Archive::packaging);
  if (earlier && patched) {
    // A patch replaces files, so they all have to change at once.
    const Path whole = transaction.replica();
    merge_tree(tree, whole);
    write_records(whole, receipt, platform, true);
    transaction.publish(whole);
    return InstallResult::extended;
  }
  if (earlier) {
    transaction.extend(tree);
    write_records(transaction.install().prefix, receipt, platform, false);
    return InstallResult::extended;
  }
  write_records(tree, receipt, platform, patched);
  installer.decorate(tree, transaction.install());
  transaction.publish(tree);
  return InstallResult::installed;
}

}  // namespace

InstallResult Installer::fetch(
    const Plan& plan, bool reinstall, const Offers& offers,
    const std::function<void(const std::vector<Archive>&)>& announce) const {
  const InstallTransaction transaction(situation.root,
                                       situation.root.install(*plan.package, plan.name), reporter);
  // Read under the lock: another process may have done the work while this one waited.
  const auto earlier = receipt_to_extend(transaction, reinstall);
  Plan added = plan;
  added.archives = missing_archives(plan, earlier ? &*earlier : nullptr);
  if (added.archives.empty()) {
    return InstallResult::unchanged;
  }
  if (plan.lacks_addresses) {
    throw Error(k_not_installed, "{} was removed while this install began", plan.title())
        .with_hint("run the install again");
  }
  require_room(added, situation.root.path(), size_of_tree(transaction.downloads()));
  announce(added.archives);
  FileHashes hashes;
  const UnpackContext context{transaction.staging(), transaction.downloads(),
                              detect_platform(situation.variables), offers.source_of(plan.name),
                              hashes};
  const Path tree = unpack_archives(added, earlier ? &*earlier : nullptr, context);
  return put_in_place(*this, transaction, added, tree, earlier, hashes);
}

InstallResult Installer::publish(const LocalPlan& local, bool reinstall, FileHashes& hashes) const {
  const InstallTransaction transaction(
      situation.root, situation.root.install(*local.plan.package, local.plan.name), reporter);
  const auto earlier = receipt_to_extend(transaction, reinstall && !local.is_addition);
  if (earlier && !reinstall &&
      shape_of(*local.plan.package).holds_all(*earlier, transaction.install().prefix, local)) {
    return InstallResult::unchanged;
  }
  return put_in_place(*this, transaction, local.plan, local.tree, earlier, hashes);
}

}  // namespace cudaenv
