#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/commands/judging.hpp"
#include "cudaenv/commands/planning.hpp"
#include "cudaenv/install/installer.hpp"
#include "cudaenv/install/layouts.hpp"
#include "cudaenv/install/receipt.hpp"
#include "cudaenv/net/url.hpp"
#include "cudaenv/select/programs.hpp"
#include "cudaenv/shell/activate_scripts.hpp"
#include "cudaenv/shell/shims.hpp"

namespace cudaenv::commands {
namespace {

Json to_json(const Plan& plan, const std::vector<Archive>& archives, const Root& root) {
  std::vector<Json> entries;
  for (const Archive& archive : archives) {
    entries.push_back(Json::object({{"component", archive.component},
                                    {"url", without_credentials(archive.url)},
                                    {"sha256", archive.sha256},
                                    {"size", archive.size},
                                    {"version", archive.version}}));
  }
  return Json::object({{"package", plan.package->name},
                       {"version", plan.name.version},
                       {"cuda", plan.name.cuda},
                       {"source", plan.source},
                       {"name", plan.name.str()},
                       {"prefix", root.install(*plan.package, plan.name).prefix},
                       {"archives", Json::array(entries)}});
}

std::string describe(const Plan& plan, const std::vector<Archive>& archives) {
  if (archives.empty()) {
    return plan.title() + " is already installed.";
  }
  std::vector<Strings> rows;
  for (const Archive& archive : archives) {
    rows.push_back({archive.component, archive.version,
                    archive.size ? fmt::format("{:>8}", format_size(*archive.size)) : ""});
  }
  return fmt::format("{} from {}, {} to download:\n{}", plan.title(), plan.source,
                     format_size(download_size(archives)), table(rows, "  "));
}

std::vector<Archive> archives_to_fetch(const Plan& plan, bool reinstall, const Root& root) {
  const Install install = root.install(*plan.package, plan.name);
  if (reinstall || !is_present(install.prefix)) {
    return plan.archives;
  }
  const Plan receipt = read_receipt(install);
  return missing_archives(plan, &receipt);
}

void carry_out(const Plan& plan, bool reinstall, Catalog& catalog, const Context& context) {
  const Install install = context.root.install(*plan.package, plan.name);
  const InstallResult result =
      run_plan({plan, reinstall,
                [&](const std::vector<Archive>& archives) {
                  context.console.note(describe(plan, archives));
                },
                [&](const Path& tree) { write_activate_scripts(tree, install, context.root); }},
               context, catalog, context.console);
  cudaenv::rehash(context.root, context.own);
  if (result == InstallResult::unchanged) {
    context.console.note(describe(plan, {}));
  } else {
    context.console.note(fmt::format("{} {} in {}",
                                     result == InstallResult::extended ? "Added to" : "Installed",
                                     install.title(), context.display(install.prefix)));
  }
  if (result != InstallResult::unchanged && is_folder(install.prefix / k_licence_folder)) {
    context.console.note(fmt::format("NVIDIA's licences apply to it; they are in {}",
                                     context.display(install.prefix / k_licence_folder)));
  }
  if (install.is_runtime_only()) {
    context.console.warn(runtime_only(install));
  }
}

void make_global_unless_chosen(const Plan& toolkit, const Context& context) {
  PinEditor editor(context.root.version_file());
  if (find_request(editor.result().requests, toolkit_package()) == nullptr) {
    editor.set(Request(toolkit_package(), toolkit.name.str()));
    editor.save();
    context.console.note(fmt::format(
        "{} is your first toolkit, so it is now your global one; `cudaenv global` changes that.",
        toolkit.title()));
  }
}

/// Only warns: people install on one machine for another. Returns the verdict.
Verdict mention_verdict(const std::vector<Plan>& plans, const Context& context) {
  if (plans.empty() || !plans.front().package->is_toolkit()) {
    return Verdict::unknown;
  }
  const Findings findings = judge_here({plans.front().name.version}, context);
  report_findings(findings, context);
  return verdict_of(findings);
}

}  // namespace

void install(const InstallOptions& options, Context& context) {
  unwind_on_interrupt();
  Catalog catalog(context, options.source, context.console);
  const std::vector<Plan> plans = plan_installs(options, catalog, context);
  const Verdict verdict = mention_verdict(plans, context);
  std::vector<Json> entries;
  for (const Plan& plan : plans) {
    const std::vector<Archive> archives = archives_to_fetch(plan, options.force, context.root);
    entries.push_back(to_json(plan, archives, context.root));
    if (options.dry_run) {
      context.console.print(options.json ? "" : describe(plan, archives));
      continue;
    }
    const bool is_first_toolkit =
        plan.package->is_toolkit() && context.root.installs(toolkit_package()).empty();
    carry_out(plan, options.force, catalog, context);
    if (is_first_toolkit && verdict != Verdict::incompatible) {
      make_global_unless_chosen(plan, context);
    }
  }
  if (options.json) {
    context.console.print(Json::object({{"installs", Json::array(entries)}}).str());
  }
}

}  // namespace cudaenv::commands
