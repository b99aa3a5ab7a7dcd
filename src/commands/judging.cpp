#include "cudaenv/commands/judging.hpp"

#include "cudaenv/machine/kernel_probe.hpp"
#include "cudaenv/machine/machine_file.hpp"
#include "cudaenv/select/platform.hpp"
#include "cudaenv/select/settings.hpp"

namespace cudaenv::commands {
namespace {

Version parse_driver(const std::string& text) {
  const auto driver = Version::parse(text);
  if (!driver) {
    throw Error("--driver: {} is not a driver's version", excerpt(text))
        .with_hint("give it as nvidia-smi shows it, 550.54.15, or as a branch, 550")
        .as(Failure::usage);
  }
  return *driver;
}

Machine default_machine(const Context& context) {
  const auto file = Settings(context.root, context.variables).get("machine");
  if (!file) {
    return probe_kernel(system_root(context.variables));
  }
  try {
    return read_machine_file(file->value);
  } catch (const Error& error) {
    throw error.with_hint("the file is named by {}", file->origin);
  }
}

}  // namespace

std::vector<Machine> machines_to_judge(const MachineOptions& options, const Context& context) {
  if (options.files.empty() && options.driver.empty()) {
    return {default_machine(context)};
  }
  std::vector<Machine> machines(std::max<std::size_t>(options.files.size(), 1));
  std::ranges::transform(options.files, machines.begin(), read_machine_file);
  for (Machine& machine : machines) {
    if (!options.driver.empty()) {
      machine.driver = parse_driver(options.driver);
    }
  }
  return machines;
}

std::optional<Subject> subject_of(const Selection& selection, const Context& context) {
  const Choice& toolkit = selection.toolkit;
  auto cuda = toolkit_version(toolkit, context.variables);
  if (!toolkit.request.steps_aside() && cuda.value_or(Version()).size() < 2) {
    const std::vector<Version> known = built_in_matrix().series();
    const auto newest = std::ranges::find_if(known, [&](const Version& series) {
      return series.starts_with(toolkit.request.version());
    });
    cuda = newest != known.end() ? *newest : toolkit.request.version();
  }
  return cuda ? std::optional(Subject{*cuda}) : std::nullopt;
}

Findings judge_here(const Subject& subject, const Context& context, const MachineOptions& options) {
  const std::vector<Machine> machines = machines_to_judge(options, context);
  Findings all;
  for (std::size_t index = 0; index < machines.size(); ++index) {
    for (Finding& finding : judge({subject, machines[index], built_in_matrix()})) {
      if (machines.size() > 1) {
        finding.message = options.files[index] + ": " + finding.message;
      }
      all.push_back(std::move(finding));
    }
  }
  return all;
}

Findings judge_selection(const Selection& selection, const Context& context) {
  const auto subject =
      selection.toolkit.request.steps_aside() ? std::nullopt : subject_of(selection, context);
  return subject ? judge_here(*subject, context) : Findings();
}

Error as_error(const Finding& finding) {
  Error error("{}", finding.message);
  for (const std::string& hint : split(finding.hint, '\n')) {
    error = error.with_hint("{}", hint);
  }
  return error;
}

void report_findings(const Findings& findings, const Context& context) {
  for (const Finding& finding : findings) {
    if (finding.verdict == Verdict::unknown) {
      context.console.note("note: " + finding.message);
    } else if (finding.verdict != Verdict::ok) {
      context.console.warn(as_error(finding));
    }
  }
}

Json::Fields verdict_fields(const Findings& findings) {
  std::vector<Json> entries;
  for (const Finding& finding : findings) {
    entries.push_back(Json::object({{"code", finding.code},
                                    {"verdict", to_string(finding.verdict)},
                                    {"message", finding.message},
                                    {"hint", finding.hint}}));
  }
  return {{"verdict", to_string(verdict_of(findings))}, {"findings", Json::array(entries)}};
}

void print_verdict(const std::string& heading, const Findings& findings, bool json,
                   Context& context) {
  const Verdict verdict = verdict_of(findings);
  context.exit_code = verdict == Verdict::incompatible ? 3 : 0;
  if (json) {
    context.console.print(Json::object(verdict_fields(findings)).str());
    return;
  }
  std::vector<Strings> rows;
  for (const Finding& finding : findings) {
    rows.push_back({to_string(finding.verdict), finding.message});
    for (const std::string& hint : split(finding.hint, '\n')) {
      rows.push_back({"", "hint: " + hint});
    }
  }
  context.console.print(fmt::format("{}: {}\n{}", heading, to_string(verdict), table(rows, "  ")));
}

}  // namespace cudaenv::commands
