#include "cudaenv/catalog/catalog.hpp"
#include "cudaenv/commands/judging.hpp"
#include "cudaenv/diagnose/checks.hpp"
#include "cudaenv/install/file_list.hpp"

namespace cudaenv::commands {
namespace {

/// The selected installs in full; of the others, only adopted ones, whose files can go at any time.
Findings check_installs(const Selection& selection, const Root& root) {
  Findings findings;
  for (const Install& install : root.all_installs()) {
    const Choice* choice = selection.find(*install.package);
    const bool selected =
        choice != nullptr && choice->install && choice->install->prefix == install.prefix;
    if (selected || install.name.provenance == Provenance::linked) {
      std::ranges::move(
          describe_damage(install, check_files(install.prefix, Scrutiny::sizes).faults),
          std::back_inserter(findings));
    }
  }
  return findings;
}

Findings examine(const Context& context) {
  const Selection selection = select(context);
  const Judge judge(context);
  const Patient patient = Patient::examine(context, selection, judge.machines().front());
  Findings findings = check_installs(selection, context.root);
  for (const auto check : {check_shell, check_loader, check_python, check_build_files}) {
    std::ranges::move(check(patient), std::back_inserter(findings));
  }
  std::ranges::move(judge.findings(judge.subject_of(selection)), std::back_inserter(findings));
  return findings;
}

}  // namespace

void doctor(const ReportOptions& options, Context& context) {
  Findings findings;
  try {
    findings = examine(context);
    const Catalog reads_the_source_and_mirror(context, "", context.console);
  } catch (const Error& error) {
    findings = {{"settings-faulty", Verdict::limited, error.what(), join(error.hints(), "\n")}};
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::verdict);
  const Verdict verdict = verdict_of(findings);
  print_verdict(verdict < Verdict::limited ? "No fault found; verdict" : "Faults found; verdict",
                findings, options.json, context);
  if (verdict == Verdict::limited) {
    context.exit_code = 1;
  }
}

}  // namespace cudaenv::commands
