#include "cudaenv/manage/install/execute.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/manage/install/publish.hpp"
#include "cudaenv/net/url.hpp"
#include "cudaenv/resolve/inventory.hpp"

namespace cudaenv {
namespace {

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

/// One line for each install that has something to fetch, and the total.
void announce(const Resolution& resolution, const World& world) {
  const auto fetched = filtered(resolution.all(), [](auto& each) { return !each.missing.empty(); });
  std::uint64_t total = 0;
  for (const Resolved& each : fetched) {
    world.reporter.note(summary_of(each.plan, each.missing));
    total += download_size(each.missing);
  }
  if (fetched.size() > 1) {
    world.reporter.note(fmt::format("In total, {} to download.", format_size(total)));
  }
}

void fetch(const Resolved& resolved, const Resolver& resolver, const World& world) {
  const Requirements& wanted = resolver.wanted;
  const Plan& plan = resolved.plan;
  // Who takes whatever is installed has not asked for that one.
  const bool is_named = resolved.requirement.is_named &&
                        !(wanted.order.keep_installed && is_present(resolved.install.prefix));
  const InstallMode mode{resolved.reinstall, !is_named, !wanted.is_for_run};
  const auto show_packages = [&](const std::vector<Archive>& needed) {
    for (const std::string& line : split(describe(plan, needed), '\n')) {
      world.reporter.detail(line);
    }
  };
  if (!resolved.missing.empty()) {
    install_and_report(
        plan, mode,
        [&](const Installer& installer) {
          return installer.fetch(plan, mode.force, resolver.offers, show_packages);
        },
        world);
  } else if (resolved.install.shared && !wanted.is_for_run) {
    world.reporter.note(fmt::format("{} is already installed, in {}", plan.title(),
                                    resolved.install.prefix.string()));
  } else if (!wanted.is_for_run) {
    confirm_installed(plan, resolved.install, mode, world);
  }
}

void remember_lacking(const Resolved& toolkit, const Root& root) {
  Strings all = known_to_lack(toolkit.plan.name, root);
  append(all, toolkit.lacking);
  const Path file = lacking_file(toolkit.plan.name, root);
  make_directories(file.parent_path());
  replace_file(file, fmt::format("schema 1\ncomponents {}\n", join(distinct(all), " ")));
}

void execute_one(Resolved& resolved, const Resolver& resolver, const World& world) {
  const Package& package = *resolved.plan.package;
  if (!resolved.missing.empty() && !package.own_licence.empty()) {
    world.reporter.note(fmt::format(
        "{} has its own licence, which you accept by downloading it. You can read it on {}.",
        package.title, package.own_licence));
  }
  while (!resolver.wanted.order.dry_run) {
    try {
      fetch(resolved, resolver, world);
      if (!resolved.lacking.empty()) {
        world.reporter.log_on_error([&] { remember_lacking(resolved, world.root); });
      }
      return;
    } catch (const Error& error) {
      Requirement requirement = resolved.requirement;
      if (resolved.plan.skipped_index && (error.is(k_download_failed) || error.is(k_wrong_hash))) {
        world.reporter.note("conda-forge did not give those packages, so cudaenv asks its index.");
        requirement.needs_index = true;
        resolved = resolve_package(requirement, {}, resolver);
        continue;
      }
      requirement.below = resolved.plan.name.version;
      const auto older = !error.is(k_cannot_load) || requirement.choice.locked
                             ? std::nullopt
                             : unless_failing([&] {
                                 return std::optional(resolve_package(
                                     requirement, resolved.plan.name.cuda, resolver));
                               });
      if (!older) {
        throw;
      }
      world.reporter.warn(
          Error(k_cannot_load, "{}; trying {}", error.what(), older->plan.name.str()));
      resolved = *older;
    }
  }
}

}  // namespace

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
      rows.back().push_back(archive.url.redacted());
      rows.push_back(
          {"", "", "", archive.sha256.empty() ? "no known hash" : "sha256 " + archive.sha256});
    }
  }
  return summary_of(plan, archives) + "\n" + tabulate(rows, "  ");
}

void report_verdict(const std::vector<Resolved>& installs, const Judge& judge, const World& world) {
  report_findings(judge_plans(collect(installs, &Resolved::plan), judge), world);
}

void execute(Resolution& resolution, const Resolver& resolver, const World& world) {
  if (!resolver.wanted.order.dry_run) {
    announce(resolution, world);
  }
  for (Resolved& resolved : resolution.installs) {
    execute_one(resolved, resolver, world);
  }
  execute_gcc(resolution, resolver, world);
}

void execute_gcc(Resolution& resolution, const Resolver& resolver, const World& world) {
  resolve_compiler(resolver, resolution);
  std::optional<Error> problem = resolution.compiler_problem;
  if (const auto& gcc = resolution.gcc) {
    world.reporter.note(
        fmt::format("{} supports no compiler on this machine, so cudaenv also installs gcc {} "
                    "({}). To skip that, add `--no-gcc`.",
                    resolution.toolkit()->plan.title(), gcc->plan.name.version.str(),
                    format_size(download_size(gcc->plan.archives))));
    try {
      execute_one(*resolution.gcc, resolver, world);
      resolution.compiler.value().cxx = resolution.gcc->install.prefix / "bin/g++";
      problem.reset();

    } catch (const Error& error) {
      throw_if_interrupted();
      problem = problem->with_details({error.what()});
      resolution.gcc.reset();
      resolution.compiler.reset();
    }
  }
  if (problem) {
    world.reporter.warn(*problem);
  }
}

}  // namespace cudaenv
