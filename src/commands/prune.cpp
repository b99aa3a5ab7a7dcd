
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
  const std::string size = format_size(size_of(unused));
  if (options.order.dry_run) {
    context.console.note(fmt::format("Would free {}.", size));
    return false;
  }
  if (!options.yes && (context.json || !Console::can_ask())) {
    throw Error(k_option_needed,
                "nothing was removed, because `cudaenv prune` cannot ask for confirmation here")
        .with_hint("add `--yes` to remove them, or `--dry-run` to only list them");
  }
  return options.yes || context.console.confirm(fmt::format(
                            "Remove {}, and free {}?", unused.size() == 1 ? "it" : "these", size));
}

}  // namespace

void prune(const PruneOptions& options, Context& context) {
  auto [unused, kept] = plan_pruning(options.order, context);
  std::vector<Json> reasons;
  for (const auto& [install, why] : kept) {
    context.console.note(fmt::format("{} stays, because {}.", install.title(), why));
    reasons.push_back(Json::object(
        {{"package", install.package->name}, {"name", install.name.str()}, {"why", why}}));
  }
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
  context.show({{"unused", collect(unused, unused_json)},
                {"size", size_of(unused)},
                {"removed", removes},
                {"kept", reasons}},
               "");
}

}  // namespace cudaenv::commands
