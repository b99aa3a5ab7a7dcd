#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {

void upgrade(const UpgradeOrder& order, Context& context) {
  std::vector<Json> entries;
  std::vector<Strings> rows;
  for (const auto& [from, resolved, pin, gcc, verdict] : upgrade_versions(order, context)) {
    const Plan& to = resolved.plan;
    const std::uint64_t download = download_size(resolved.missing);
    const std::string before = from.version.empty() ? "latest" : from.str();
    rows.push_back({to.package->name, before, "->", to.name.str(),
                    order.dry_run && download > 0 ? format_size(download) : "",
                    pin.empty() ? "" : "(set by " + context.display(pin) + ")",
                    order.dry_run && !pin.empty() && verdict == Verdict::incompatible
                        ? "incompatible: needs --force"
                        : ""});
    entries.push_back(Json::object({{"package", to.package->name},
                                    {"from", before},
                                    {"to", to.name.str()},
                                    {"source", to.source},
                                    {"size", download},
                                    {"gcc", gcc ? Json(gcc->plan.name.str()) : Json()},
                                    {"verdict", to_string(verdict)},
                                    {"pin", pin.empty() ? Json() : Json(pin)}}));
  }
  context.show({{"upgrades", entries}}, tabulate(rows));
  if (rows.empty()) {
    context.console.note(std::string("There is nothing to upgrade.") +
                         (order.words.empty()
                              ? " To move to another series, name it: `cudaenv upgrade VERSION`."
                              : ""));
  } else if (!order.dry_run) {
    context.console.note("The old installs are still there. Run `cudaenv prune` to remove them.");
  }
}

}  // namespace cudaenv::commands
