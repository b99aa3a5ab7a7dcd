
#include <numeric>

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {
namespace {

std::uint64_t size_of(const std::vector<InstalledPackage>& installs) {
  const auto sizes =
      collect(installs, [](const InstalledPackage& each) { return each.receipt.size; });
  return std::reduce(sizes.begin(), sizes.end());
}

Json unused_json(const InstalledPackage& held) {
  return Json::object({{"package", held.install.package->name},
                       {"name", held.install.name.str()},
                       {"prefix", held.install.prefix},
                       {"size", held.receipt.size}});
}

bool is_agreed(const std::vector<InstalledPackage>& unused, const PruneOptions& options,
               Context& context) {
  if (!options.yes && options.order.search.empty()) {
    context.console.note(
        "Projects that you have moved, or only entered, are not known; `cudaenv prune DIR` looks "
        "for them.");
  }
  const std::string size = format_size(size_of(unused));
  if (options.order.dry_run) {
    context.console.note(fmt::format("Would free {}.", size));
    return false;
  }
  if (!options.yes && (context.json || !Console::can_ask())) {
    throw Error(k_option_needed, "nothing was removed, since prune cannot ask here")
        .with_hint("add `--yes` to remove, or `--dry-run` only to list");
  }
  return options.yes || context.console.confirm(fmt::format(
                            "Remove {}, and free {}?", unused.size() == 1 ? "it" : "these", size));
}

}  // namespace

void prune(const PruneOptions& options, Context& context) {
  std::vector<InstalledPackage> unused = find_unused(options.order, context);
  if (!context.json) {
    context.console.print(tabulate(
        collect(unused, [&](auto& each) { return install_row(each, "was used by ", context); })));
  }
  const bool removes = !unused.empty() && is_agreed(unused, options, context);
  if (removes) {
    unused = prune_installs(unused, context);
    context.console.note(fmt::format("Freed {}.", format_size(size_of(unused))));
  } else if (unused.empty() || !options.order.dry_run) {
    context.console.note(unused.empty() ? "There is nothing to prune." : "Nothing was removed.");
  }
  context.show(
      {{"unused", collect(unused, unused_json)}, {"size", size_of(unused)}, {"removed", removes}},
      "");
}

}  // namespace cudaenv::commands
