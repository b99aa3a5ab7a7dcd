#include "cudaenv/commands/installing.hpp"

#include "cudaenv/install/layouts.hpp"
#include "cudaenv/net/url.hpp"
#include "cudaenv/select/programs.hpp"
#include "cudaenv/shell/activate_scripts.hpp"
#include "cudaenv/shell/shims.hpp"

namespace cudaenv::commands {
namespace {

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
  const bool is_first_toolkit =
      plan.package->is_toolkit() && context.root.installs(toolkit_package()).empty();
  const InstallResult result =
      change({context, context.console, [&](const Path& tree, const Install& published) {
                write_activate_scripts(tree, published, context.root);
              }});
  cudaenv::rehash(context.root, context.own);
  report(plan, install, result, context);
  if (is_first_toolkit) {
    make_global_unless_chosen(install, context);
  }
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
  return Json::object({{"package", plan.package->name},
                       {"version", plan.name.version},
                       {"cuda", plan.name.cuda},
                       {"source", plan.source},
                       {"name", plan.name.str()},
                       {"prefix", root.install(*plan.package, plan.name).prefix},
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
