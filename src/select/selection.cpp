#include "cudaenv/select/selection.hpp"

#include "cudaenv/select/pin_files.hpp"
#include "cudaenv/select/settings.hpp"
#include "cudaenv/select/system_toolkit.hpp"

namespace cudaenv {
namespace {

std::optional<Choice> from_variable(const Variables& variables, const Package& package) {
  const std::string name = package.selector_variable();
  const std::string value = value_of(variables, name);
  if (value.empty()) {
    return std::nullopt;
  }
  try {
    return Choice{Request(package, value), Scope::shell, name};
  } catch (const Error& error) {
    throw error.in(name).as(Failure::general);
  }
}

std::optional<Choice> choose(const Package& package, const Specs& overrides,
                             const Variables& variables, PinFiles& pins) {
  if (const Request* request = find_request(overrides, package)) {
    return Choice{*request, Scope::command, "the command line"};
  }
  if (auto choice = from_variable(variables, package)) {
    return choice;
  }
  return pins.choose(package);
}

std::string chosen_by(const Choice& choice) {
  return choice.scope == Scope::command ? "" : fmt::format(" (chosen by {})", choice.origin);
}

Strings names_of(const std::vector<Install>& installs) {
  Strings names;
  for (const Install& install : installs) {
    names.push_back(install.name.str());
  }
  return names;
}

Error not_installed(const Choice& choice, const Root& root) {
  const std::vector<Install> others = root.installs(choice.request.package());
  Error error("{} is not installed{}", choice.request.title(), chosen_by(choice));
  if (choice.scope == Scope::command) {
    error = suggesting_an_install(error, choice.request, others);
  }
  error = error.with_hint("run `cudaenv install{}`",
                          choice.scope == Scope::project ? "" : " " + choice.request.spec());
  return others.empty() ? error : error.with_hint("installed: {}", join(names_of(others), ", "));
}

Error no_fitting_build(const Choice& library, const std::vector<Install>& builds,
                       const Version& toolkit) {
  const Package& package = library.request.package();
  std::vector<Version> served;
  for (const Install& build : builds) {
    add_unique(served, build.name.cuda);
  }
  return Error("{}{} is installed for CUDA {}, not for CUDA {}", library.request.title(),
               chosen_by(library), enumerate(to_strings(served)), toolkit.series().str())
      .with_hint("for a build that fits, run `cudaenv install {} --cuda {}`",
                 package.spec(library.request.str()), toolkit.series().str())
      .with_hint("or select its toolkit too: `cudaenv use {} {}`", served.front().str(),
                 library.request.spec())
      .as(Failure::incompatible);
}

void resolve_toolkit(Choice& toolkit, const Root& root) {
  if (toolkit.request.steps_aside()) {
    return;
  }
  if (const auto matches = root.matching(toolkit.request); !matches.empty()) {
    toolkit.install = matches.front();
  } else {
    toolkit.problem = not_installed(toolkit, root);
  }
}

bool asked_as_a_pair(const Choice& library, const Choice& toolkit) {
  return library.scope == Scope::command ||
         (library.scope == Scope::project && toolkit.scope >= Scope::project);
}

void resolve_library(Choice& library, const Choice& toolkit, const Situation& situation) {
  if (library.request.steps_aside()) {
    return;
  }
  const std::vector<Install> builds = situation.root.matching(library.request);
  if (builds.empty()) {
    library.problem = not_installed(library, situation.root);
    return;
  }
  const bool one_variant = std::ranges::all_of(
      builds, [&](const Install& build) { return build.name.cuda == builds.front().name.cuda; });
  if ((toolkit.request.steps_aside() && one_variant) ||
      builds.front().name == library.request.pattern()) {
    library.install = builds.front();
    return;
  }
  const auto cuda = toolkit_version(toolkit, situation.variables);
  if (!cuda) {
    library.problem =
        Error("{}{} has several builds, and no toolkit says which to use", library.request.title(),
              chosen_by(library))
            .with_hint("select a toolkit, or one of {}", join(names_of(builds), ", "));
    return;
  }
  const auto fitting =
      std::ranges::find_if(builds, [&](const Install& build) { return build.name.serves(*cuda); });
  if (fitting != builds.end()) {
    library.install = *fitting;
    return;
  }
  library.problem = no_fitting_build(library, builds, *cuda);
  library.dropped = !asked_as_a_pair(library, toolkit);
}

}  // namespace

std::vector<const Choice*> Selection::choices() const {
  std::vector<const Choice*> all{&toolkit};
  for (const Choice& library : libraries) {
    all.push_back(&library);
  }
  return all;
}

const Choice* Selection::find(const Package& package) const {
  for (const Choice* choice : choices()) {
    if (&choice->request.package() == &package) {
      return choice;
    }
  }
  return nullptr;
}

void Selection::require_usable() const {
  for (const Choice* choice : choices()) {
    if (choice->problem && !choice->dropped) {
      throw Error(*choice->problem);
    }
  }
}

Selection select(const Situation& situation, const Specs& overrides) {
  PinFiles pins(situation);
  Selection selection{
      choose(toolkit_package(), overrides, situation.variables, pins)
          .value_or(Choice{Request(toolkit_package(), "system"), Scope::fallback, "default"})};
  resolve_toolkit(selection.toolkit, situation.root);
  for (const Package& package : std::span(all_packages()).subspan(1)) {
    if (auto library = choose(package, overrides, situation.variables, pins)) {
      resolve_library(*library, selection.toolkit, situation);
      selection.libraries.push_back(std::move(*library));
    }
  }
  if (pins.nearest() != nullptr) {
    selection.project = *pins.nearest();
  }
  const Pin* settings = pins.settings();
  selection.library_path = settings == nullptr || settings->library_path;
  selection.consulted = pins.consulted();
  selection.ignored = pins.ignored();
  if (selection.toolkit.scope == Scope::fallback) {
    // A faulty config may have hidden a site root, and with it the toolkit that was meant.
    const Settings must_be_sound(situation.root, situation.variables);
  }
  return selection;
}

std::optional<Version> toolkit_version(const Choice& toolkit, const Variables& variables) {
  if (toolkit.install) {
    return toolkit.install->name.version;
  }
  if (toolkit.request.steps_aside()) {
    return system_toolkit_version(variables);
  }
  const Version& requested = toolkit.request.version();
  return requested.empty() ? std::nullopt : std::optional(requested);
}

}  // namespace cudaenv
