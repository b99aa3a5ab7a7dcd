#include "cudaenv/manage/judging.hpp"

#include "cudaenv/compat/wheels.hpp"

namespace cudaenv {

Subject subject_selected(const Selection& selection, const Judge& judge, const World& world) {
  const Choice& toolkit = selection.toolkit;
  Version cuda = toolkit_version(toolkit, world.variables).value_or(Version());
  for (const Version& series : judge.matrix().series()) {
    if (!toolkit.request.steps_aside() && cuda.size() < 2 && series.starts_with(cuda)) {
      cuda = series;
    }
  }
  std::vector<Part> parts;
  for (const Choice* choice : selection.choices()) {
    const Package* package = &choice->request.package();
    if (const auto& install = choice->install) {
      parts.push_back({package, install->name.version, !install->is_runtime_only(),
                       install->name.serves(cuda), install->prefix});
    } else if (choice == &toolkit || (!choice->dropped && !choice->request.steps_aside())) {
      parts.push_back({package, choice->request.version()});
    }
  }
  parts.front().version = cuda;
  Subject subject = subject_of(parts);
  subject.is_managed = !toolkit.request.steps_aside();
  return subject;
}

Subject subject_named(const Specs& specs, const Judge& judge, const World& world,
                      const std::optional<Framework>& framework) {
  // A toolkit that is asked about by name is not judged with the libraries selected here.
  const bool names_toolkit = find_request(specs, toolkit_package()) != nullptr;
  const Selection selection = select(world, names_toolkit ? with_no_other_library(specs) : specs);
  Subject subject = subject_selected(selection, judge, world);
  subject.framework = framework;
  if (subject.cuda.empty() && framework) {
    if (const auto wheels = wheels_of(*framework, judge.matrix()); !wheels.empty()) {
      subject.cuda = wheels.front().own_series();
      subject.has_compiler = false;
    }
  }
  if (subject.cuda.empty()) {
    throw Error(k_usage, "no toolkit is selected, and there is none on PATH")
        .with_hint("name one, such as 12.4, after the command");
  }
  return subject;
}

Findings judge_selection(const Selection& selection, const Judge& judge, const World& world) {
  Subject subject = subject_selected(selection, judge, world);
  if (selection.toolkit.request.steps_aside()) {
    subject.cuda = {};
  }
  return judge.findings(subject);
}

std::optional<Framework> framework_named(const std::string& text, const Matrix& matrix,
                                         const World& world) {
  if (text.empty()) {
    return std::nullopt;
  }
  Framework named = parse_framework(text);
  const Strings names = matrix.framework_names();
  if (!contains(names, named.name)) {
    throw Error(k_usage, "--for: cudaenv does not know the framework {}", excerpt(named.name))
        .with_hint("it knows {}", enumerate(names));
  }
  if (!named.version.empty() || !named.bounds.empty() || !named.cuda.empty() || named.has_extra) {
    return named;
  }
  const auto installed = installed_framework(named.name, world);
  world.reporter.note(
      installed ? fmt::format("note: the Python environment has {} {}", named.name,
                              installed->version.str())
                : fmt::format(
                      "note: no Python environment here has {}, so this assumes its newest release",
                      named.name));
  return installed.value_or(named);
}

Error as_error(const Finding& finding) {
  Error error(k_incompatible, "{}", finding.message);
  for (const std::string& hint : split(finding.hint, '\n')) {
    error = error.with_hint("{}", hint);
  }
  return error;
}

void report_findings(const Findings& findings, const World& world) {
  for (const Finding& finding : findings) {
    if (finding.verdict == Verdict::unknown) {
      world.reporter.note("note: " + finding.message);
    } else if (finding.verdict != Verdict::ok) {
      world.reporter.warn(as_error(finding));
    }
  }
}

}  // namespace cudaenv
