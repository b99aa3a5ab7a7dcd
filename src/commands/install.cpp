#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/commands/installing.hpp"
#include "cudaenv/commands/planning.hpp"
#include "cudaenv/install/receipt.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv::commands {
namespace {

std::string describe(const Plan& plan, const std::vector<Archive>& archives, bool with_origins) {
  if (archives.empty()) {
    return plan.title() + " is already installed.";
  }
  std::vector<Strings> rows;
  for (const Archive& archive : archives) {
    rows.push_back({archive.component, archive.version,
                    archive.size ? fmt::format("{:>8}", format_size(*archive.size)) : ""});
    // With no size to show, the file and its hash say what is coming.
    if (with_origins && !archive.size) {
      rows.back().push_back(without_credentials(archive.url));
      rows.push_back(
          {"", "", "", archive.sha256.empty() ? "no known hash" : "sha256 " + archive.sha256});
    }
  }
  const std::uint64_t size = download_size(archives);
  return fmt::format("{} from {}{}:\n{}", plan.title(), plan.source,
                     size > 0 ? fmt::format(", {} to download", format_size(size)) : "",
                     table(rows, "  "));
}

std::vector<Archive> archives_to_fetch(const Plan& plan, bool reinstall, const Root& root) {
  const Install install = root.install(*plan.package, plan.name);
  if (reinstall || !is_present(install.prefix)) {
    return plan.archives;
  }
  const Plan receipt = read_receipt(install);
  return missing_archives(plan, &receipt);
}

void install_from_sources(const InstallOptions& options, const Context& context) {
  Catalog catalog(context, options.source, context.console);
  const std::vector<Plan> plans = plan_installs(options, catalog, context);
  mention_verdict(plans, context);
  std::vector<Json> entries;
  for (const Plan& plan : plans) {
    const std::vector<Archive> archives = archives_to_fetch(plan, options.force, context.root);
    entries.push_back(plan_to_json(plan, archives, context.root));
    if (options.dry_run) {
      context.console.print(options.json ? "" : describe(plan, archives, true));
      continue;
    }
    const auto announce = [&](const std::vector<Archive>& needed) {
      context.console.note(describe(plan, needed, false));
    };
    install_and_report(
        plan,
        [&](const Installer& installer) {
          return installer.fetch(plan, options.force, catalog, announce);
        },
        context);
  }
  if (options.json) {
    context.console.print(Json::object({{"installs", Json::array(entries)}}).str());
  }
}

}  // namespace

void install(const InstallOptions& options, Context& context) {
  unwind_on_interrupt();
  if (options.from.empty()) {
    install_from_sources(options, context);
  } else {
    install_from_files(options, context);
  }
}

}  // namespace cudaenv::commands
