#include "cudaenv/commands/judging.hpp"

#include "cudaenv/machine/gpu_names.hpp"
#include "cudaenv/machine/kernel_probe.hpp"
#include "cudaenv/machine/machine_file.hpp"
#include "cudaenv/machine/probe.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/select/file_versions.hpp"
#include "cudaenv/select/settings.hpp"

namespace cudaenv::commands {
namespace {

Version parse_driver(const std::string& text) {
  const auto driver = Version::parse(replace_all(lowercase(trim(text)), "r", ""));
  if (!driver || driver->part(0) < 100) {
    throw Error("--driver: {} is not a driver's version", excerpt(text))
        .with_hint("give it as nvidia-smi shows it, 550.54.15, or as a branch, 550")
        .as(Failure::usage);
  }
  return *driver;
}

Machine default_machine(const Context& context, Probing probing) {
  const auto file = Settings(context.root, context.variables).get("machine");
  if (!file) {
    return probing == Probing::files_only
               ? probe_kernel(deactivate(context.variables))
               : probe_machine(context, context.own.program, context.console);
  }
  try {
    return read_machine_file(file->value);
  } catch (const Error& error) {
    throw error.with_hint("the file is named by {}", file->origin);
  }
}

void set_gpus(Machine& machine, const Strings& typed, const Matrix& matrix) {
  machine.gpus.clear();
  for (const std::string& name : split(join(typed, ","), ',')) {
    const Gpu& gpu = machine.gpus.emplace_back(identify_gpu(std::string(trim(name))));
    const Version number = Version::parse(name).value_or(Version());
    if (contains(matrix.series(), number) &&
        std::ranges::count(matrix.architectures, number, &Architecture::capability) == 0) {
      throw Error("--gpu has taken {} too, and no GPU has that capability", name)
          .with_hint("put the toolkit's version before --gpu")
          .as(Failure::usage);
    }
    const std::string lower = lowercase(gpu.name);
    machine.jetson =
        machine.jetson || contains_text(lower, "jetson") || contains_text(lower, "orin");
  }
}

std::vector<Machine> described_machines(const MachineOptions& options, const Matrix& matrix) {
  std::vector<Machine> machines(std::max<std::size_t>(options.files.size(), 1));
  std::ranges::transform(options.files, machines.begin(), read_machine_file);
  for (Machine& machine : machines) {
    if (!options.driver.empty()) {
      machine.driver = parse_driver(options.driver);
      machine.driver_cuda.reset();
      machine.trouble.reset();
    }
    if (!options.gpus.empty()) {
      set_gpus(machine, options.gpus, matrix);
    }
  }
  return machines;
}

/// The version of a library that counts, unless none is selected or it is dropped.
std::optional<Version> library_version(const Choice* choice) {
  if (choice == nullptr || choice->dropped || choice->request.steps_aside()) {
    return std::nullopt;
  }
  return choice->install ? choice->install->name.version : choice->request.version();
}

}  // namespace

Judge::Judge(const Context& context, const MachineOptions& options, Probing probing)
    : m_context(&context),
      m_matrix(load_matrix(context.root, context.console)),
      m_labels(options.files) {
  const bool described = !options.files.empty() || !options.driver.empty() || !options.gpus.empty();
  m_machines = described ? described_machines(options, m_matrix)
                         : std::vector{default_machine(context, probing)};
}

Subject Judge::subject_of(const Selection& selection) const {
  const Choice& toolkit = selection.toolkit;
  Subject subject{toolkit_version(toolkit, m_context->variables).value_or(Version())};
  for (const Version& series : m_matrix.series()) {
    if (!toolkit.request.steps_aside() && subject.cuda.size() < 2 &&
        series.starts_with(subject.cuda)) {
      subject.cuda = series;
    }
  }
  if (toolkit.install) {
    subject.has_compiler = !toolkit.install->is_runtime_only();
    subject.limits = read_compiler_limits(toolkit.install->prefix);
  }
  const Choice* cudnn = selection.find(require_package("cudnn"));
  subject.cudnn = library_version(cudnn);
  subject.cudnn_is_at_hand =
      subject.cudnn && cudnn->install && cudnn->install->name.serves(subject.cuda);
  const Choice* forward = selection.find(require_package("cuda-compat"));
  if (const auto version = library_version(forward)) {
    subject.forward = {*version, forward->install ? newest_library_version(
                                                        forward->install->prefix / "lib", "libcuda")
                                                  : Version()};
  }
  return subject;
}

Subject Judge::subject_named(const Strings& specs) const {
  Specs requests = parse_specs(specs);
  // A toolkit that is asked about by name is not judged with the libraries selected here.
  for (const Package& package : all_packages()) {
    if (find_request(requests, toolkit_package()) != nullptr &&
        find_request(requests, package) == nullptr) {
      requests.emplace_back(package, "none");
    }
  }
  Subject subject = subject_of(select(*m_context, requests));
  if (subject.cuda.empty()) {
    throw Error("no toolkit is selected, and there is none on PATH")
        .with_hint("name one, such as 12.4, after the command")
        .as(Failure::usage);
  }
  return subject;
}

Findings Judge::findings(const Subject& subject) const {
  Findings all;
  for (std::size_t index = 0; index < m_machines.size(); ++index) {
    for (Finding& finding : judge({subject, m_machines[index], m_matrix})) {
      if (m_machines.size() > 1) {
        finding.message = m_labels[index] + ": " + finding.message;
      }
      all.push_back(std::move(finding));
    }
  }
  return all;
}

Findings Judge::findings(const Selection& selection) const {
  Subject subject = subject_of(selection);
  if (selection.toolkit.request.steps_aside()) {
    subject.cuda = {};
  }
  return findings(subject);
}

std::optional<Framework> framework_named(const std::string& text, const Matrix& matrix,
                                         const Context& context) {
  if (text.empty()) {
    return std::nullopt;
  }
  Framework named = parse_framework(text);
  Strings names;
  for (const FrameworkBuild& build : matrix.frameworks) {
    add_unique(names, build.name);
  }
  if (!contains(names, named.name)) {
    throw Error("--for: cudaenv does not know the framework {}", excerpt(named.name))
        .with_hint("it knows {}", enumerate(names))
        .as(Failure::usage);
  }
  if (!named.version.empty()) {
    return named;
  }
  const auto installed = installed_framework(named.name, context.variables);
  context.console.note(
      installed ? fmt::format("note: the active environment has {} {}", named.name,
                              installed->version.str())
                : fmt::format("note: no active environment has {}, so its newest release is meant",
                              named.name));
  return installed.value_or(named);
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

std::string describe_verdict(const std::string& heading, const Findings& findings) {
  std::vector<Strings> rows;
  for (const Finding& finding : findings) {
    rows.push_back({to_string(finding.verdict), finding.message});
    for (const std::string& hint : split(finding.hint, '\n')) {
      rows.push_back({"", "hint: " + hint});
    }
  }
  return fmt::format("{}: {}\n{}", heading, to_string(verdict_of(findings)), table(rows, "  "));
}

void print_verdict(const std::string& heading, const Findings& findings, bool json,
                   Context& context) {
  context.exit_code = verdict_of(findings) == Verdict::incompatible ? 3 : 0;
  context.console.print(json ? Json::object(verdict_fields(findings)).str()
                             : describe_verdict(heading, findings));
}

}  // namespace cudaenv::commands
