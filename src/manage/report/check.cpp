#include "cudaenv/manage/report/check.hpp"

#include "cudaenv/compat/wheels.hpp"
#include "cudaenv/diagnose/checks.hpp"
#include "cudaenv/manage/source_probe.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/select/python_path.hpp"

namespace cudaenv {
namespace {

/// Toolkits by name alone, for a verdict that must not wait for a server.
class ProbedOffers final : public Offers {
 public:
  ProbedOffers(const Matrix& matrix, const World& world) : m_matrix(&matrix), m_probe(world) {}

  bool carries(const Package& /*package*/) const override { return false; }
  std::string title_for(const Package& /*package*/) const override { return m_probe.title(); }
  Listing list(const Package& package) override {
    const auto series = filtered(m_matrix->series(),
                                 [&](auto& each) { return m_probe.may_have(package.name, each); });
    return {"", collect(series, [](const Version& each) { return Release{each}; })};
  }
  Plan plan(const Want& want, bool /*fall_back*/) override {
    return {&want.request.package(), want.request.pattern(), ""};
  }

 private:
  const Matrix* m_matrix;
  SourceProbe m_probe;
};

}  // namespace

Subject subject_selected(const Selection& selection, const Judge& judge, const World& world) {
  const Choice& toolkit = selection.toolkit;
  Version cuda = toolkit_version(toolkit, world.variables).value_or(Version());
  for (const Version& series : judge.matrix().series()) {
    if (!toolkit.request.is_system_or_none() && cuda.size() < 2 && series.starts_with(cuda)) {
      cuda = series;
    }
  }
  std::vector<Part> parts;
  for (const Choice* choice : selection.choices()) {
    const Package* package = &choice->request.package();
    if (const auto& install = choice->install) {
      parts.push_back({package, install->name.version, !install->is_runtime_only(),
                       install->name.serves(cuda), install->prefix});
    } else if (choice == &toolkit || (!choice->dropped && !choice->request.is_system_or_none())) {
      parts.push_back({package, choice->request.version()});
    }
  }
  parts.front().version = cuda;
  Subject subject = subject_of(parts);
  subject.is_managed = !toolkit.request.is_system_or_none();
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

CheckSubjects subjects_to_check(const Specs& specs, const std::optional<Framework>& framework,
                                const Judge& judge, const World& world) {
  const LazyJudge same = [&]() -> const Judge& { return judge; };
  ProbedOffers offers(judge.matrix(), world);
  const Selection selection = select(world, specs);
  // Of the resolver's steps it takes those that choose, since nothing is to be fetched.
  const auto subject_for = [&](const Requirements& wanted, Resolution& resolution) {
    const Resolver resolver{wanted, world, same, offers};
    Specs chosen{choose_toolkit({selection.toolkit}, resolver, resolution).choice.request};
    resolve_libraries(chosen.front().version(), resolver, resolution);
    for (const Resolved& each : resolution.installs) {
      chosen.push_back(is_folder(each.install.prefix) ? each.install.request()
                                                      : each.requirement.choice.request);
    }
    std::erase_if(chosen, [&](const Request& each) {
      return each.spec() == selection.toolkit.request.spec();
    });
    const auto settled = collect(specs, [&](const Request& each) {
      return find_request(chosen, each.package()) != nullptr ? *find_request(chosen, each.package())
                                                             : each;
    });
    return subject_named(settled, judge,
                         {{world.root, with_selectors(world.variables, chosen), world.directory},
                          world.reporter,
                          world.own},
                         framework);
  };
  CheckSubjects subjects;
  Resolution resolution;
  if (!selection.is_pinned && specs.empty() && !framework) {
    world.reporter.warn_on_error([&] {
      Requirements wanted = requirements_for_run({}, {}, same, world);
      wanted.packages.clear();
      if (!wanted.last_run->ran.empty() || !wanted.needs.evidence.empty() ||
          wanted.needs.has_kernels) {
        subjects.of_run = subject_for(wanted, resolution);
      }
    });
  }
  if (!subjects.of_run || toolkit_version(selection.toolkit, world.variables)) {
    subjects.selected = subject_for({{.keep_installed = true}}, resolution = {});
  }
  return subjects;
}

Findings wheels_hidden_by(const Specs& specs, const World& world) {
  const Environment environment = environment_with_wheels(select(world, specs), world);
  return check_wheel_shadowing(
      {world.root, activate(world.variables, environment), world.directory});
}

Findings judge_selection(const Selection& selection, const Judge& judge, const World& world) {
  Subject subject = subject_selected(selection, judge, world);
  if (selection.toolkit.request.is_system_or_none()) {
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

void report_resolution(const Resolution& resolution, const World& world) {
  report_findings(resolution.findings, world);
  world.warn_of(resolution.warnings);
  for (const std::string& note : resolution.notes) {
    world.reporter.note(note);
  }
}

Resolution resolve_and_report(const Resolver& resolver, const World& world) {
  Resolution resolution = resolve(resolver);
  report_resolution(resolution, world);
  return resolution;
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
