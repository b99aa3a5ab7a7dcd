#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/examining.hpp"

namespace cudaenv::commands {

void doctor(const ReportOptions& options, Context& context) {
  const Findings findings = examine_environment(context);
  const Verdict verdict = verdict_of(findings);
  context.show_verdict(
      options.json,
      verdict < Verdict::limited ? "No fault found; verdict" : "Faults found; verdict", findings);
  if (verdict == Verdict::limited) {
    context.exit_code = 1;
  }
}

}  // namespace cudaenv::commands
