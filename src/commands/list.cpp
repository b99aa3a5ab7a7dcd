#include "cudaenv/manage/report/list.hpp"

#include "cudaenv/catalog/components.hpp"
#include "cudaenv/commands/commands.hpp"
#include "cudaenv/commands/install_row.hpp"

namespace cudaenv::commands {
namespace {

Json installed_json(const InstalledPackage& held) {
  const auto& [install, receipt, is_selected, projects] = held;
  const bool has_profile = install.package->traits().has_components && receipt.choice.profile &&
                           receipt.adopted_from.empty();
  return Json::object({{"package", install.package->name},
                       {"version", install.name.version},
                       {"prefix", install.prefix},
                       {"source", receipt.source},
                       {"name", install.name.str()},
                       {"cuda", install.name.cuda},
                       {"profile", has_profile ? Json(to_string(*receipt.choice.profile)) : Json()},
                       {"components", receipt.components},
                       {"added", added_components(receipt)},
                       {"projects", projects},
                       {"runtime_only", install.is_runtime_only()},
                       {"size", receipt.size},
                       {"site", install.shared},
                       {"selected", is_selected}});
}

}  // namespace

void list(const ListOptions& options, Context& context) {
  if (options.remote) {
    list_remote(options, context);
    return;
  }
  const auto held = list_installs(options.packages(), context);
  const Strings linkable = linkable_toolkits(context);
  const auto row = [&](const InstalledPackage& each) {
    return options.bare ? Strings{each.install.spec()} : install_row(each, "used by ", context);
  };
  std::uint64_t total = 0;
  for (const InstalledPackage& each : held) {
    total += each.install.shared || each.install.name.origin().is_adopted ? 0 : each.receipt.size;
  }
  context.show(
      options.json,
      {{"installed", collect(held, installed_json)}, {"size", total}, {"linkable", linkable}},
      tabulate(collect(held, row)));
  if (total > 0 && !options.bare && !options.json) {
    context.console.note(fmt::format("{} in total, in {}", format_size(total),
                                     context.display(context.root.path())));
  }
  if (held.empty() && !options.json) {
    context.console.note("Nothing is installed. `cudaenv list --remote` shows what can be.");
  }
  if (!linkable.empty() && !options.bare && !options.json) {
    context.console.note(
        fmt::format("`cudaenv link` would add the CUDA in {}.", enumerate(linkable)));
  }
}

}  // namespace cudaenv::commands
