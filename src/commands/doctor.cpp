#include "cudaenv/manage/report/doctor.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {
namespace {

std::string conclusion(const Findings& findings) {
  const auto faults = std::ranges::count_if(
      findings, [](const Finding& finding) { return finding.verdict >= Verdict::limited; });
  if (faults == 0) {
    return verdict_of(findings) == Verdict::unknown
               ? "No problem found, but what is marked `unknown` could not be checked."
               : "No problem found.";
  }
  return fmt::format(
      "{}. {} Follow the hint{}, then run `cudaenv doctor` again.",
      faults == 1 ? "1 problem found" : fmt::format("{} problems found", faults),
      verdict_of(findings) == Verdict::incompatible
          ? "CUDA programs will not work until what is marked `incompatible` is fixed."
          : "Some builds or programs may fail.",
      faults == 1 ? "" : "s from the top");
}

}  // namespace

void doctor(const DoctorOptions& options, Context& context) {
  const Findings findings = examine_environment(context);
  const std::string listed = findings.empty() ? "" : list_findings(findings) + "\n";
  Json::Fields fields = verdict_fields(findings);
  std::string text = listed + conclusion(findings);
  if (options.report) {
    text =
        write_report(options.version, findings.empty() ? text : list_findings(findings), context);
    fields = {fields.front(), {"report", text}};
  }
  context.show(fields, text);
  const Verdict verdict = verdict_of(findings);
  context.exit_code = verdict == Verdict::incompatible ? 3 : verdict == Verdict::limited ? 1 : 0;
}

}  // namespace cudaenv::commands
