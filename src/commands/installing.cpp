#include "cudaenv/commands/installing.hpp"

#include <fcntl.h>

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/install/layouts.hpp"
#include "cudaenv/install/receipt.hpp"
#include "cudaenv/net/url.hpp"
#include "cudaenv/select/programs.hpp"
#include "cudaenv/shell/activate_scripts.hpp"
#include "cudaenv/shell/shims.hpp"

namespace cudaenv::commands {
namespace {

/// There from just before the first toolkit is published until it has become the global one, so
/// that the run after a kill finishes the job.
Path first_toolkit_marker(const Root& root) { return root.work() / "first-toolkit"; }

void make_global_unless_chosen(const Install& toolkit, const Context& context) {
  PinEditor editor(context.root.version_file());
  if (find_request(editor.result().requests, toolkit_package()) == nullptr &&
      verdict_of(Judge(context, {}, Probing::files_only).findings(Subject{toolkit.name.version})) !=
          Verdict::incompatible) {
    editor.set(Request(toolkit_package(), toolkit.name.str()));
    editor.save();
    context.console.note(fmt::format(
        "{} is your first toolkit, so it is now your global one; `cudaenv global` changes that.",
        toolkit.title()));
  }
}

void report(const Plan& plan, const Install& install, InstallResult result,
            const Context& context) {
  if (result == InstallResult::unchanged) {
    context.console.note(install.title() + " is already installed.");
  } else if (!plan.adopted_from.empty()) {
    context.console.note(
        fmt::format("Linked {} from {}", install.title(), context.display(plan.adopted_from)));
  } else {
    context.console.note(fmt::format("{} {} in {}",
                                     result == InstallResult::extended ? "Added to" : "Installed",
                                     install.title(), context.display(install.prefix)));
    if (is_folder(install.prefix / k_licence_folder)) {
      context.console.note(fmt::format("NVIDIA's licences apply to it; they are in {}",
                                       context.display(install.prefix / k_licence_folder)));
    }
  }
  if (install.is_runtime_only()) {
    context.console.warn(runtime_only(install));
  } else if (!plan.package->file_stem.empty() &&
             list_directory(install.prefix / "include").empty()) {
    context.console.warn(
        Error("{} has no headers, so it can run programs but not build them", install.title())
            .with_hint("add its -dev package with `cudaenv install --from FILE`"));
  }
}

}  // namespace

void install_and_report(const Plan& plan,
                        const std::function<InstallResult(const Installer&)>& change,
                        const Context& context) {
  const Install install = context.root.install(*plan.package, plan.name);
  const Path marker = first_toolkit_marker(context.root);
  const bool is_toolkit = plan.package->is_toolkit();
  const InstallResult result =
      change({context, context.console, [&](const Path& tree, const Install& published) {
                write_activate_scripts(tree, published, context.root);
                if (is_toolkit && context.root.installs(toolkit_package()).empty()) {
                  File(marker, O_WRONLY | O_CREAT).close();
                }
              }});
  cudaenv::rehash(context.root, context.own);
  report(plan, install, result, context);
  if (is_toolkit && is_present(marker)) {
    const FileLock one_at_a_time(context.root.listing_lock());
    try {
      make_global_unless_chosen(install, context);
    } catch (const Error& error) {
      context.console.warn(error);
    }
    fs::remove(marker);
  }
}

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
  const auto install = root.find(*plan.package, plan.name);
  if (reinstall || !install) {
    return plan.archives;
  }
  std::vector<Archive> missing;
  try {
    const Plan receipt = read_receipt(*install);
    missing = missing_archives(plan, &receipt);
  } catch (const Error&) {
    // Another cudaenv may have removed it just now. A damaged receipt is met again under the lock.
    if (install->shared) {
      throw;
    }
    return plan.archives;
  }
  // A site's tree cannot be added to, so the user gets a whole one of their own.
  return install->shared && !missing.empty() ? plan.archives : missing;
}

void carry_out(const Plan& plan, bool reinstall, Catalog& catalog, const Context& context) {
  const auto held = context.root.find(*plan.package, plan.name);
  if (held && held->shared && archives_to_fetch(plan, reinstall, context.root).empty()) {
    context.console.note(
        fmt::format("{} is already installed, in {}", held->title(), held->prefix.string()));
    return;
  }
  const auto announce = [&](const std::vector<Archive>& needed) {
    context.console.note(describe(plan, needed, false));
  };
  install_and_report(
      plan,
      [&](const Installer& installer) {
        return installer.fetch(plan, reinstall, catalog, announce);
      },
      context);
}

void mention_verdict(const std::vector<Plan>& plans, const Judge& judge, const Context& context) {
  Subject subject;
  for (const Plan& plan : plans) {
    if (plan.package->is_toolkit()) {
      subject.cuda = plan.name.version;
      subject.has_compiler = plan.choice.profile != Profile::runtime;
    } else if (plan.package->is_driver()) {
      subject.forward = {plan.name.version};
    } else if (plan.package->name == "cudnn") {
      subject.cudnn = plan.name.version;
      // A local file's CUDA may be only the user's word.
      subject.cudnn_is_at_hand = plan.source != "local";
    }
  }
  // A library alone is judged against the GPUs, with the toolkit that it is for.
  Findings findings;
  if (subject.cuda.empty() && subject.cudnn) {
    const Version& served =
        std::ranges::find(plans, &require_package("cudnn"), &Plan::package)->name.cuda;
    subject.cuda = served.size() >= 2 ? served : Version(served.str() + ".0");
    findings = judge.findings(subject);
    std::erase_if(findings, [](const Finding& finding) {
      return !finding.code.starts_with("cudnn-") && !finding.code.starts_with("forward-");
    });
  } else {
    findings = judge.findings(subject);
  }
  report_findings(findings, context);
}

Json plan_to_json(const Plan& plan, const std::vector<Archive>& archives, const Root& root) {
  std::vector<Json> entries;
  for (const Archive& archive : archives) {
    entries.push_back(
        Json::object({{"component", archive.component},
                      {"url", without_credentials(archive.url)},
                      {"sha256", archive.sha256.empty() ? Json() : Json(archive.sha256)},
                      {"size", archive.size},
                      {"version", archive.version}}));
  }
  const Install own = root.install(*plan.package, plan.name);
  const Install install =
      archives.empty() ? root.find(*plan.package, plan.name).value_or(own) : own;
  return Json::object({{"package", plan.package->name},
                       {"version", plan.name.version},
                       {"cuda", plan.name.cuda},
                       {"source", plan.source},
                       {"name", plan.name.str()},
                       {"prefix", install.prefix},
                       {"archives", Json::array(entries)}});
}

ComponentChoice choice_from(const InstallOptions& options) {
  ComponentChoice choice;
  if (!options.profile.empty()) {
    choice.profile = parse_profile(options.profile);
  }
  choice.include(options.with);
  choice.exclude(options.without);
  return choice;
}

std::optional<Version> cuda_from(const InstallOptions& options) {
  if (options.cuda.empty()) {
    return std::nullopt;
  }
  const Request request(toolkit_package(), options.cuda);
  if (request.version().empty()) {
    throw Error("--cuda needs a number, such as 12 or 10.2").as(Failure::usage);
  }
  return request.version();
}

}  // namespace cudaenv::commands
