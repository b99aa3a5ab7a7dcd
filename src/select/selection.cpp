#include "cudaenv/select/selection.hpp"

#include "cudaenv/select/activation.hpp"
#include "cudaenv/select/pin_files.hpp"
#include "cudaenv/select/system_toolkit.hpp"
#include "cudaenv/store/settings.hpp"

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
    throw error.in(name).as(k_bad_setting);
  }
}

std::optional<Choice> choose(const Package& package, const Specs& overrides, const Specs& of_run,
                             const Variables& variables, PinFiles& pins) {
  if (const Request* request = find_request(overrides, package)) {
    return Choice{*request, Scope::command, "the command line"};
  }
  if (auto choice = from_variable(variables, package)) {
    return choice;
  }
  auto choice = pins.choose(package);
  const Request* request = find_request(of_run, package);
  const bool applies =
      request != nullptr && (!choice || choice->scope > Scope::run ||
                             (choice->origin == value_of(variables, k_run_pin_variable) &&
                              choice->request.matches(request->pattern())));
  if (applies) {
    choice = Choice{*request, Scope::run, k_run_variable};
  }
  return choice;
}

std::string chosen_by(const Choice& choice) {
  return choice.scope == Scope::command ? "" : fmt::format(" (chosen by {})", choice.origin);
}

Error not_installed(const Choice& choice, const Root& root) {
  const std::vector<Install> others = root.installs(choice.request.package());
  Error error(k_not_installed, "{} is not installed{}", choice.request.title(), chosen_by(choice));
  if (const auto unlocked = root.matching(choice.request); choice.locked && !unlocked.empty()) {
    error = error.with_hint(
        "{} locks it to the source {}; to select the installed one anyway, run `cudaenv use {}`",
        k_lock_name, choice.locked->source, unlocked.front().spec());
  }
  for (const Error& absent : root.absent_sites()) {
    error = error.with_hint("{}", absent.what());
  }
  if (choice.scope == Scope::command) {
    error = suggesting_an_install(error, choice.request, others);
  }
  error = error.with_hint("run `cudaenv install{}`",
                          choice.scope == Scope::project ? "" : " " + choice.request.spec());
  return others.empty()
             ? error
             : error.with_hint("the installed versions are: {}", join(names_of(others), ", "));
}

Error no_fitting_build(const Choice& library, const std::vector<Install>& builds,
                       const Version& toolkit) {
  const auto served = distinct(builds, [](const Install& build) { return build.name.cuda; });
  return Error(k_incompatible, "{}{} is installed for CUDA {}, not for CUDA {}",
               library.request.title(), chosen_by(library), enumerate(to_strings(served)),
               toolkit.series().str())
      .with_hint("for a build that fits, run `cudaenv install {} --cuda {}`",
                 library.request.spec(), toolkit.series().str())
      .with_hint("or select its toolkit too: `cudaenv use {} {}`", served.front().str(),
                 library.request.spec());
}

/// Those that are built for `cuda`, then those that only load with it. A full name takes any.
std::vector<Install> fitting_builds(std::vector<Install> builds, const Request& request,
                                    const Version& cuda) {
  if (!builds.empty() && builds.front().name != request.pattern()) {
    std::erase_if(builds, [&](auto& each) { return !each.name.loads_with(cuda); });
    std::ranges::stable_partition(builds, [&](auto& each) { return each.name.serves(cuda); });
  }
  return builds;
}

/// Gives the choice its problem where it asks for an install and there is none.
std::vector<Install> installs_for(Choice& choice, const Root& root) {
  if (choice.request.is_system_or_none()) {
    return {};
  }
  // Under a lock, the same version from another source is not what was asked for.
  std::vector<Install> installs =
      filtered(usable_installs(choice.request, {}, root), [&](auto& each) {
        return !choice.locked || each.name.provenance == choice.locked->name.provenance;
      });
  if (!installs.empty()) {
    return installs;
  }
  choice.problem = not_installed(choice, root);
  for (const Install& linked : choice.locked ? installs : root.matching(choice.request)) {
    choice.problem = Error(k_damaged_install, "{}{} was linked to files that are {}",
                           linked.title(), chosen_by(choice), linked.change_of_original())
                         .with_hint(
                             "run `cudaenv link` on its venv or toolkit again, or `cudaenv "
                             "uninstall {} --force`",
                             linked.spec());
  }
  return {};
}

bool asked_as_a_pair(const Choice& library, const Choice& toolkit) {
  return library.scope == Scope::command ||
         (library.scope == Scope::project && toolkit.scope >= Scope::project);
}

void select_library(Choice& library, const Choice& toolkit, const Situation& situation) {
  const std::vector<Install> builds = installs_for(library, situation.root);
  if (builds.empty()) {
    return;
  }
  const bool one_variant = std::ranges::all_of(builds, [&](const Install& build) {
    return build.yields || build.name.cuda == builds.front().name.cuda;
  });
  if ((toolkit.request.is_system_or_none() && one_variant) ||
      builds.front().name == library.request.pattern()) {
    library.install = builds.front();
    return;
  }
  const auto cuda = toolkit_version(toolkit, situation.variables);
  if (!cuda) {
    library.problem =
        Error(k_ambiguous,
              "{}{} has several builds, and no toolkit is selected to decide between them",
              library.request.title(), chosen_by(library))
            .with_hint("select a toolkit, or one of {}", join(names_of(builds), ", "));
    return;
  }
  if (auto fitting = fitting_builds(builds, library.request, *cuda); !fitting.empty()) {
    library.install = std::move(fitting.front());
    return;
  }
  library.problem = no_fitting_build(library, builds, *cuda);
  library.dropped = !asked_as_a_pair(library, toolkit);
}

/// A pin has added them already; the shell and the command line have not.
void add_needed_libraries(Selection& selection) {
  for (std::size_t index = 0; index < selection.libraries.size(); ++index) {
    const Choice& library = selection.libraries[index];
    if (library.request.package().needed_package.empty()) {
      continue;
    }
    if (const Request needed = with_needed_packages({library.request}).back();
        selection.find(needed.package()) == nullptr) {
      selection.libraries.push_back({needed, library.scope, library.origin});
    }
  }
}

}  // namespace

bool Choice::has_stale_lock() const {
  return scope == Scope::project && !locked && !request.is_system_or_none() &&
         is_file(lock_file_beside(origin));
}

std::vector<const Choice*> Selection::choices() const {
  std::vector<const Choice*> all{&toolkit};
  append(all, addresses_of(libraries));
  return all;
}

const Choice* Selection::find(const Package& package) const {
  const auto is_for_it = [&](const Choice& each) { return &each.request.package() == &package; };
  return is_for_it(toolkit) ? &toolkit : find_first(libraries, is_for_it);
}

const Install* Selection::install_of(const Package& package) const {
  const Choice* choice = find(package);
  return choice != nullptr && choice->install ? &*choice->install : nullptr;
}

bool Selection::selects(const Install& install) const {
  const Install* selected = install_of(*install.package);
  return selected != nullptr && selected->prefix == install.prefix;
}

Specs Selection::exact_specs() const {
  return collect(filtered(choices(), [](const Choice* each) { return each->install.has_value(); }),
                 [](const Choice* each) { return each->install->request(); });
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
  const Specs of_run = failing_in(k_run_variable, [&] {
    return pins.names_toolkit() &&
                   pins.projects().back().file != value_of(situation.variables, k_run_pin_variable)
               ? Specs()
               : parse_specs({value_of(situation.variables, k_run_variable)});
  });
  Selection selection{
      choose(toolkit_package(), overrides, of_run, situation.variables, pins)
          .value_or(Choice{Request(toolkit_package(), "system"), Scope::fallback, "default"})};
  if (const auto matches = installs_for(selection.toolkit, situation.root); !matches.empty()) {
    selection.toolkit.install = matches.front();
  }
  // Growing would copy them, and they are large.
  selection.libraries.reserve(pins.nearest() != nullptr ? pins.nearest()->requests.size() : 0);
  for (const Package& package : library_packages()) {
    if (auto library = choose(package, overrides, of_run, situation.variables, pins)) {
      selection.libraries.push_back(std::move(*library));
    }
  }
  add_needed_libraries(selection);
  for (Choice& library : selection.libraries) {
    select_library(library, selection.toolkit, situation);
  }
  if (pins.nearest() != nullptr) {
    selection.project = *pins.nearest();
  }
  selection.components =
      is_for_windows(situation.variables) ? pins.components().for_windows() : pins.components();
  selection.is_pinned = pins.names_toolkit();
  selection.architectures = pins.architectures();
  const std::optional<bool> library_path = pins.library_path();
  selection.library_path = library_path.value_or(true);
  selection.insists_on_library_path = library_path.value_or(false);
  selection.consulted = pins.consulted();
  selection.ignored = pins.ignored();
  append(selection.ignored, situation.root.absent_sites());
  if (selection.toolkit.scope == Scope::fallback) {
    // A faulty config may have hidden a site root, and with it the toolkit that was meant.
    const Settings must_be_sound(situation.root, situation.variables);
  }
  return selection;
}

Selection select_by_files(const Situation& situation, const Path& folder) {
  return select({situation.root, without_selectors(situation.variables), folder});
}

std::vector<Install> usable_installs(const Request& request, const std::optional<Version>& cuda,
                                     const Root& root) {
  auto sound = filtered(root.matching(request),
                        [](auto& each) { return each.change_of_original().empty(); });
  return cuda ? fitting_builds(std::move(sound), request, *cuda) : std::move(sound);
}

std::optional<Version> toolkit_version(const Choice& toolkit, const Variables& variables) {
  if (toolkit.install) {
    return toolkit.install->name.version;
  }
  if (toolkit.request.is_system_or_none()) {
    return system_toolkit_version(variables);
  }
  const Version& requested = toolkit.request.version();
  return requested.empty() ? std::nullopt : std::optional(requested);
}

std::string prompt_text(const Selection& selection) {
  const Choice& toolkit = selection.toolkit;
  return toolkit.install   ? toolkit.install->name.str()
         : toolkit.problem ? toolkit.request.str() + "?"
                           : "";
}

std::string describe(const Selection& selection) {
  Strings titles;
  for (const Choice* choice : selection.choices()) {
    if (choice->install) {
      titles.push_back(choice->install->title() + (choice->install->is_runtime_only()
                                                       ? " (" + choice->install->shortcoming() + ")"
                                                       : ""));
    } else if (choice == &selection.toolkit) {
      titles.push_back(choice->problem ? choice->request.title() : "the system's CUDA");
    }
  }
  return enumerate(titles);
}

}  // namespace cudaenv
