#include "cudaenv/manage/switch/use.hpp"

#include "cudaenv/diagnose/checks.hpp"
#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/manage/source_probe.hpp"
#include "cudaenv/manage/switch/hook.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/select/python_path.hpp"

namespace cudaenv {
namespace {

/// Also where a full name has selected a build for another toolkit.
bool lacks_a_build(const Choice& library, const Selection& selection) {
  const auto& toolkit = selection.toolkit.install;
  return library.problem ? library.problem->is(k_incompatible)
                         : library.install && toolkit &&
                               !library.install->name.loads_with(toolkit->name.version);
}

/// The hint to install it is dropped where that would fail.
Error unless_unobtainable(const Error& problem, const Request& request, const World& world) {
  const Package& package = request.package();
  SourceProbe probe(world);
  if (!problem.is(k_not_installed) || request.pattern().names_its_origin() ||
      probe.may_have(package.name, request.version())) {
    return problem;
  }
  Error error(k_not_installed, "{}, and {} does not have it{}", problem.what(), probe.title(),
              package.traits().has_components ? " with a compiler" : "");
  for (const std::string& hint : problem.hints()) {
    error = contains_text(hint, "`cudaenv install") ? error : error.with_hint("{}", hint);
  }
  return error.with_hint("run `cudaenv list --remote {}` to see what the source has", package.name);
}

void require_integration(const SwitchOptions& options, const World& world) {
  if (world.shell) {
    return;
  }
  const Error lack(k_no_integration,
                   "`cudaenv use` changes the current shell, but cudaenv's shell integration is "
                   "not loaded in this one");
  if (!k_own_system.is_posix) {
    throw lack.with_hint("for PowerShell, run `cudaenv setup` once, then open a new terminal")
        .with_hint("in cmd, call the activate.cmd that is in the install's folder under {}",
                   world.display(world.root.path() / "versions"));
  }
  const Error error =
      lack.with_hint("run `cudaenv setup` once, then open a new terminal")
          .with_hint(
              "or, for this shell alone, `eval \"$(cudaenv init bash)\"` (or zsh, fish, tcsh)");
  throw options.unset
      ? error
      : error.with_hint("in a script, use `eval \"$(cudaenv env {})\"`", join(options.specs, " "));
}

std::string unset_in_shell(const SwitchOptions& options, const World& world) {
  Variables variables = world.variables;
  for (const Package* package : packages_named(options.specs)) {
    variables.erase(package->selector_variable());
  }
  require_integration(options, world);
  return update_shell(variables, {.said = ""}, world);
}

}  // namespace

Specs forced_specs(const SwitchOptions& options, const World& world) {
  Specs specs = parse_specs(options.specs);
  if (!options.force) {
    return specs;
  }
  const Selection selection = select(world, specs);
  for (Request& request : specs) {
    if (lacks_a_build(*selection.find(request.package()), selection)) {
      request = Request(request.package(), world.root.matching(request).front().name.str());
    }
  }
  return specs;
}

Findings approve_switch(const Specs& specs, const Selection& selection, bool force,
                        const World& world) {
  const bool names_nothing = std::ranges::all_of(specs, &Request::is_system_or_none);
  // A library that this switch leaves behind is dropped, and is no reason to refuse it.
  Selection judged = selection;
  std::erase_if(judged.libraries, [&](const Choice& library) {
    return (library.problem || lacks_a_build(library, selection)) &&
           find_request(specs, library.request.package()) == nullptr;
  });
  Findings findings =
      names_nothing ? Findings() : judge_selection(judged, make_judge(world), world);
  for (const Finding& finding : findings) {
    if (finding.verdict == Verdict::incompatible && !force) {
      throw as_error(finding).with_hint("to switch anyway, add `--force`");
    }
  }
  for (const Request& request : specs) {
    if (const auto& problem = selection.find(request.package())->problem) {
      if (!force) {
        throw unless_unobtainable(*problem, request, world);
      }
      world.reporter.warn(*problem);
    }
  }
  report_findings(findings, world);
  return findings;
}

std::vector<Choice> left_over_libraries(const Specs& specs, const Selection& selection,
                                        Scope scope) {
  std::vector<Choice> left_over;
  for (const Choice& library : selection.libraries) {
    if (library.scope == scope && find_request(specs, library.request.package()) == nullptr &&
        find_request(specs, toolkit_package()) != nullptr && lacks_a_build(library, selection)) {
      left_over.push_back(library);
      if (!library.problem) {
        left_over.back().problem =
            Error(k_incompatible, "{} is for another toolkit", library.request.title());
      }
    }
  }
  return left_over;
}

void mention_wheels(const Selection& selection, const Situation& situation, const World& world) {
  const Environment environment = environment_with_wheels(selection, situation);
  const Situation after{situation.root, activate(situation.variables, environment),
                        situation.directory};
  report_findings(check_wheel_shadowing(after), world);
  report_findings(
      check_torch(after, selection.toolkit.install ? selection.toolkit.install->prefix : Path()),
      world);
}

std::string switch_shell(const SwitchOptions& options, const World& world) {
  if (options.unset) {
    return unset_in_shell(options, world);
  }
  const Specs specs = forced_specs(options, world);
  const Selection selection = select(world, specs);
  const Findings verdict = approve_switch(specs, selection, options.force, world);
  require_integration(options, world);
  Variables variables = with_selectors(world.variables, specs);
  for (const Choice& library : left_over_libraries(specs, selection, Scope::shell)) {
    variables.erase(library.request.package().selector_variable());
    world.reporter.warn(library.problem.value().in("not using a library"));
  }
  for (const Choice* choice : selection.choices()) {
    const bool is_unset = choice->dropped && choice->scope == Scope::shell;
    if (choice->problem && choice->scope != Scope::command && !is_unset) {
      world.reporter.warn(choice->dropped ? choice->problem->in("not using a library")
                                          : *choice->problem);
    }
  }
  std::string code = update_shell(variables, {.reapply = true, .verdict = verdict}, world);
  const Situation after{world.root, variables, world.directory};
  const Selection result = select(after);
  mention_wheels(result, after, world);
  world.reporter.note(fmt::format("Using {} in this shell.", describe(result)));
  return code;
}

}  // namespace cudaenv
