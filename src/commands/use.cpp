#include "cudaenv/commands/judging.hpp"
#include "cudaenv/commands/switching.hpp"
#include "cudaenv/diagnose/checks.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv::commands {
namespace {

void require_integration(const SwitchOptions& options, const Context& context) {
  if (context.console.shell()) {
    return;
  }
  const Error error =
      Error("`cudaenv use` changes the current shell, and this shell has no cudaenv integration")
          .with_hint("run `cudaenv setup` once, then open a new terminal")
          .with_hint(
              "or, for this shell alone, `eval \"$(cudaenv init bash)\"` (or zsh, fish, tcsh)");
  throw options.unset
      ? error
      : error.with_hint("in a script, `eval \"$(cudaenv env {})\"`", join(options.specs, " "));
}

void show_shell_requests(const Context& context) {
  Strings specs;
  for (const Package& package : all_packages()) {
    if (const std::string value = value_of(context.variables, package.selector_variable());
        !value.empty()) {
      specs.push_back(package.spec(value));
    }
  }
  if (specs.empty()) {
    throw Error("nothing is selected for this shell alone")
        .with_hint("select with `cudaenv use 12.4`; `cudaenv current` shows what applies here");
  }
  context.console.print(join(specs, "\n"));
}

void let_go(const SwitchOptions& options, const Context& context) {
  Variables variables = context.variables;
  for (const Package* package : packages_to_unset(options.specs)) {
    variables.erase(package->selector_variable());
  }
  require_integration(options, context);
  update_shell(variables, {.said = ""}, context);
}

void take(const SwitchOptions& options, const Context& context) {
  const Specs specs = forced_specs(options, context);
  const Selection selection = select(context, specs);
  approve_switch(specs, selection, options.force, context);
  require_integration(options, context);
  Variables variables = with_selectors(context.variables, specs);
  for (const Choice& library : left_over_libraries(specs, selection, Scope::shell)) {
    variables.erase(library.request.package().selector_variable());
    context.console.warn(library.problem.value().in("dropped"));
  }
  for (const Choice* choice : selection.choices()) {
    const bool let_go_of = choice->dropped && choice->scope == Scope::shell;
    if (choice->problem && choice->scope != Scope::command && !let_go_of) {
      context.console.warn(choice->dropped ? choice->problem->in("dropped") : *choice->problem);
    }
  }
  update_shell(variables, {.reapply = true}, context);
  const Situation after{context.root, variables, context.directory};
  const Selection result = select(after);
  report_findings(check_wheel_shadowing(activate(variables, environment_for(result, after))),
                  context);
  context.console.note(fmt::format("Using {} in this shell.", describe(result)));
}

}  // namespace

void use(const SwitchOptions& options, Context& context) {
  if (options.unset) {
    let_go(options, context);
  } else if (options.specs.empty()) {
    show_shell_requests(context);
  } else {
    take(options, context);
  }
}

}  // namespace cudaenv::commands
