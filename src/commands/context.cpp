#include "cudaenv/commands/context.hpp"

namespace cudaenv::commands {

void Context::show(const Json::Fields& fields, const std::string& text) const {
  console.print(json ? Json::object(fields).str() : text);
}

void Context::show_verdict(const std::string& heading, const Findings& findings,
                           const Json::Fields& more) {
  Json::Fields fields = verdict_fields(findings);
  append(fields, more);
  show(fields, describe_verdict(heading, findings));
  exit_code = verdict_of(findings) == Verdict::incompatible ? 3 : 0;
}

Json::Fields verdict_fields(const Findings& findings) {
  const auto to_json = [](const Finding& finding) {
    return Json::object({{"code", finding.code},
                         {"verdict", to_string(finding.verdict)},
                         {"message", finding.message},
                         {"hint", finding.hint}});
  };
  return {{"verdict", to_string(verdict_of(findings))}, {"findings", collect(findings, to_json)}};
}

std::string list_findings(const Findings& findings) {
  std::vector<Strings> rows;
  for (const Finding& finding : findings) {
    rows.push_back({to_string(finding.verdict), finding.message});
    for (const std::string& hint : split(finding.hint, '\n')) {
      rows.push_back({"", "hint: " + hint});
    }
  }
  return tabulate(rows, "  ");
}

std::string describe_verdict(const std::string& heading, const Findings& findings) {
  return fmt::format("{}: {}\n{}", heading, to_string(verdict_of(findings)),
                     list_findings(findings));
}

}  // namespace cudaenv::commands
