#include <numeric>

#include "cudaenv/base/file_lock.hpp"
#include "cudaenv/diagnose/loadability.hpp"
#include "cudaenv/install/layouts.hpp"
#include "cudaenv/manage/installing.hpp"
#include "cudaenv/net/url.hpp"
#include "cudaenv/select/pin_editor.hpp"
#include "cudaenv/select/programs.hpp"
#include "cudaenv/shell/activate_scripts.hpp"
#include "cudaenv/shell/shims.hpp"
#include "cudaenv/store/receipt.hpp"
#include "cudaenv/store/this_machine.hpp"

namespace cudaenv {
namespace {

/// There from just before the first toolkit is published until it has become the global one, so
/// that the run after a kill finishes the job.
Path first_toolkit_marker(const Root& root) { return root.work() / "first-toolkit"; }

void make_global_unless_chosen(const Install& toolkit, const World& world) {
  PinEditor editor(world.root.version_file());
  const Subject subject = subject_of({Part{toolkit.package, toolkit.name.version}});
  if (find_request(editor.result().requests, toolkit_package()) == nullptr &&
      quick_judge(world).verdict(subject) != Verdict::incompatible) {
    editor.set(Request(toolkit_package(), toolkit.name.str()));
    editor.save();
    world.reporter.note(fmt::format(
        "{} is your first toolkit, so it is now your global one; `cudaenv global` changes that.",
        toolkit.title()));
  }
}

void report(const Plan& plan, const Install& install, InstallResult result, const World& world) {
  if (result == InstallResult::unchanged) {
    world.reporter.note(install.title() + " is already installed.");
  } else if (!plan.adopted_from.empty()) {
    world.reporter.note(
        fmt::format("Linked {} from {}", install.title(), world.display(plan.adopted_from)));
  } else {
    world.reporter.note(fmt::format("{} {} in {}",
                                    result == InstallResult::extended ? "Added to" : "Installed",
                                    install.title(), world.display(install.prefix)));
    if (is_folder(install.prefix / k_licence_folder)) {
      world.reporter.note(
          fmt::format("{} licences apply to it; they are in {}",
                      install.package == &gcc_package() ? "Its makers'" : "NVIDIA's",
                      world.display(install.prefix / k_licence_folder)));
    }
  }
  if (install.is_runtime_only()) {
    world.reporter.warn(runtime_only(install));
  } else if (!plan.package->file_stem().empty() &&
             list_directory(install.prefix / "include").empty()) {
    world.reporter.warn(
        Error(k_damaged_install, "{} has no headers, so it can run programs but not build them",
              install.title())
            .with_hint(
                "{}",
                plan.name.provenance == Provenance::conda
                    ? "conda-forge has none for this build; NVIDIA's has them: `--source nvidia`"
                    : "add its -dev package with `cudaenv install --from FILE`"));
  }
}

const char* shortcoming_of(const Plan& plan) {
  if (plan.name.provenance == Provenance::conda && !plan.package->conda_additions.empty() &&
      plan.archives.size() == 1) {
    return ", runtime only (no headers)";
  }
  return plan.choice.profile == Profile::runtime ? ", runtime only (no nvcc)" : "";
}

std::string summary_of(const Plan& plan, const std::vector<Archive>& archives) {
  const std::uint64_t size = download_size(archives);
  return fmt::format("{} from {}{}: {} package{}{}", plan.title(), plan.source,
                     shortcoming_of(plan), archives.size(), archives.size() == 1 ? "" : "s",
                     size > 0 ? fmt::format(", {} to download", format_size(size)) : "");
}

void require_loadable(const Path& tree, const Plan& plan, const World& world) {
  if (const std::string why = why_it_cannot_load(tree, world.variables); !why.empty()) {
    throw Error(k_cannot_load, "{} cannot be loaded here: {}", plan.title(), why)
        .with_hint(
            "`cudaenv install {} {}` installs one that loads, if the source has any; NVIDIA's own "
            "builds need less than conda-forge's",
            plan.package->name, plan.name.version.first(1).str())
        .with_hint("to install it for a newer machine, add `--force`");
  }
}

void finish_first_toolkit(const Install& install, const World& world) {
  const Path marker = first_toolkit_marker(world.root);
  if (install.package->traits().is_essential && is_present(marker)) {
    const FileLock one_at_a_time(world.root.listing_lock());
    world.reporter.tolerate([&] { make_global_unless_chosen(install, world); });
    fs::remove(marker);
  }
}

/// Finishes what a killed run may have left, where the root can be written to.
void confirm_installed(const Plan& plan, const Install& install, const World& world) {
  report(plan, install, InstallResult::unchanged, world);
  try {
    rehash(world.root, world.own);
    finish_first_toolkit(install, world);
  } catch (const Error& error) {
    if (!error.is(k_storage)) {
      throw;
    }
    world.reporter.detail(error.what());
  } catch (const fs::filesystem_error& error) {
    world.reporter.detail(error.what());
  }
}

}  // namespace

void install_and_report(const Plan& plan, bool force,
                        const std::function<InstallResult(const Installer&)>& change,
                        const World& world) {
  if (is_for_windows(world.variables) != k_is_windows) {
    throw Error(k_unsupported,
                "CUDAENV_PLATFORM names another system, whose files cannot be installed here")
        .with_hint("`install --dry-run`, `lock` and `mirror` work for it");
  }
  const Install install = world.root.install(*plan.package, plan.name);
  const Path marker = first_toolkit_marker(world.root);
  const bool is_essential = plan.package->traits().is_essential && !plan.is_for_one_command;
  const InstallResult result =
      change({world, world.reporter, [&](const Path& tree, const Install& published) {
                if (install.package->kind == Kind::library && plan.adopted_from.empty() && !force) {
                  require_loadable(tree, plan, world);
                }
                write_activate_scripts(tree, published, world.root);
                if (is_essential && world.root.installs(toolkit_package()).empty()) {
                  File(marker, File::Use::append).close();
                }
              }});
  rehash(world.root, world.own);
  report(plan, world.root.find(*plan.package, plan.name).value_or(install), result, world);
  finish_first_toolkit(install, world);
}

std::string describe(const Plan& plan, const std::vector<Archive>& archives) {
  if (archives.empty()) {
    return plan.title() + " is already installed.";
  }
  std::vector<Strings> rows;
  for (const Archive& archive : archives) {
    rows.push_back({archive.component, archive.version,
                    archive.size ? fmt::format("{:>8}", format_size(*archive.size)) : ""});
    // With no size to show, the file and its hash say what is coming.
    if (!archive.size) {
      rows.back().push_back(without_credentials(archive.url));
      rows.push_back(
          {"", "", "", archive.sha256.empty() ? "no known hash" : "sha256 " + archive.sha256});
    }
  }
  return summary_of(plan, archives) + "\n" + tabulate(rows, "  ");
}

void announce(const std::vector<Plan>& plans, bool reinstall, const World& world) {
  std::vector<std::uint64_t> sizes;
  for (const Plan& plan : plans) {
    const auto archives =
        archives_to_fetch(plan, reinstall && !plan.is_only_for_others, world.root);
    if (!archives.empty()) {
      world.reporter.note(summary_of(plan, archives));
      sizes.push_back(download_size(archives));
    }
  }
  if (sizes.size() > 1) {
    world.reporter.note(fmt::format("In total, {} to download.",
                                    format_size(std::reduce(sizes.begin(), sizes.end()))));
  }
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

void carry_out(const Plan& plan, bool reinstall, Catalog& catalog, const World& world) {
  const auto held = world.root.find(*plan.package, plan.name);
  if (held && archives_to_fetch(plan, reinstall, world.root).empty()) {
    if (held->shared) {
      world.reporter.note(
          fmt::format("{} is already installed, in {}", held->title(), held->prefix.string()));
    } else {
      confirm_installed(plan, *held, world);
    }
    return;
  }
  const auto show_packages = [&](const std::vector<Archive>& needed) {
    for (const std::string& line : split(describe(plan, needed), '\n')) {
      world.reporter.detail(line);
    }
  };
  install_and_report(
      plan, reinstall,
      [&](const Installer& installer) {
        return installer.fetch(plan, reinstall, catalog, show_packages);
      },
      world);
}

Findings judge_plans(const std::vector<Plan>& plans, const Judge& judge) {
  // A local file's CUDA may be only the user's word.
  const Plan* toolkit = find_by(plans, &toolkit_package(), &Plan::package);
  Subject subject = subject_of(collect(plans, [&](const Plan& plan) {
    return Part{plan.package, plan.name.version, plan.choice.profile != Profile::runtime,
                plan.source != k_local_files &&
                    (toolkit == nullptr || plan.name.serves(toolkit->name.version))};
  }));
  // A library alone is judged against the GPUs, with the toolkit that it is for.
  const bool is_alone = subject.cuda.empty() && subject.cudnn;
  if (is_alone) {
    const Version& served = find_by(plans, &require_package("cudnn"), &Plan::package)->name.cuda;
    subject.cuda = served.size() >= 2 ? served : Version(served.str() + ".0");
  }
  Findings findings = judge.findings(subject);
  std::erase_if(findings, [&](const Finding& finding) {
    // What is done about these is said once the toolkit is there.
    if (finding.code == "gcc-too-new" || finding.code == "gcc-missing") {
      return true;
    }
    return is_alone && !finding.code.starts_with("cudnn-") && !finding.code.starts_with("forward-");
  });
  return findings;
}

void mention_verdict(const std::vector<Plan>& plans, const Judge& judge, const World& world) {
  report_findings(judge_plans(plans, judge), world);
}

}  // namespace cudaenv
