#include "cudaenv/manage/run/exec.hpp"

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/manage/machines.hpp"
#include "cudaenv/resolve/resolution.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv {
namespace {

Path prefix_of(const Package& package, const Selection& selection) {
  const Choice* choice = selection.find(package);
  if (choice != nullptr && choice->problem) {
    throw choice->problem->exiting(Exit::failed);
  }
  if (choice == nullptr || !choice->install) {
    throw Error(k_not_selected, "no {} that cudaenv manages is selected", package.title)
        .with_hint("name one that `cudaenv list` shows: `cudaenv prefix {}`",
                   package.spec("VERSION"));
  }
  return choice->install->prefix;
}

}  // namespace

void check_usable(const Selection& selection, const World& world) {
  world.warn_of(selection.ignored);
  selection.require_usable();
  for (const Choice& library : selection.libraries) {
    if (library.problem) {
      world.reporter.warn(library.problem->in("not using a library"));
    }
  }
  note_use(selection, world);
}

Environment usable_environment(const Selection& selection, const World& world,
                               const Purpose& purpose) {
  check_usable(selection, world);
  Environment environment = environment_with_wheels(selection, world, purpose);
  world.warn_of(environment.warnings);
  return environment;
}

Selection selection_for_exec(const Specs& specs, const World& world) {
  const Requirements wanted = requirements_for_exec(specs, world);
  const LazyJudge judge = lazy_judge(world);
  Offers offline;
  const Resolver resolver{wanted, world, judge, offline};
  return selection_of(resolve(resolver), resolver);
}

VariableChanges changes_to(const Variables& after, Strings names, const World& world) {
  VariableChanges changes = changes_between(world.variables, after);
  append(names, activated_names(after));
  for (const std::string& name : names) {
    changes[name] = after.at(name);
  }
  return changes;
}

VariableChanges changes_for(const Specs& specs, const World& world) {
  const Selection selection = selection_for_exec(specs, world);
  const Environment environment = usable_environment(selection, world);
  note_use(selection, world, true);
  return changes_to(
      activate(with_selectors(world.variables, specs), environment),
      collect(specs, [](const Request& each) { return each.package().selector_variable(); }),
      world);
}

Strings with_program_found(Strings command, const Variables& variables) {
  const auto program = find_program(command.front(), variables);
  if (!program && Version::parse(command.front())) {
    throw Error(k_usage, "{} is a version, not a program", command.front())
        .with_hint("put `--cuda` before it");
  }
  if (!program) {
    throw Error(k_no_program, "there is no program {}", excerpt(command.front()))
        .with_hint("{}", contains(command.front(), '/')
                             ? "check its spelling, and that the file is executable"
                             : "check its spelling; a file in this folder is run as ./NAME");
  }
  command.front() = *program;
  return command;
}

void run_under(const Specs& specs, const Strings& command, const World& world) {
  const Selection selection = selection_for_exec(specs, world);
  Environment environment = usable_environment(selection, world, purpose_of(command, specs, world));
  if (selection.toolkit.install) {
    // If it is removed under the command, the shims behind it on PATH say so, and take no other.
    environment.values[k_shim_variable] = to_string(selection.exact_specs());
  }
  const Variables variables = activate(with_selectors(world.variables, specs), environment);
  replace_process({with_program_found(command, variables), variables});
}

Path find_prefix(const Strings& words, const World& world) {
  const Package* named = words.size() == 1 ? find_package(words.front()) : nullptr;
  if (words.empty() || named != nullptr) {
    return prefix_of(named != nullptr ? *named : toolkit_package(), select(world));
  }
  const Specs specs = parse_specs(words);
  if (specs.size() != 1) {
    throw Error(k_usage, "`cudaenv prefix` takes only one package")
        .with_hint("run it once for each package");
  }
  world.reporter.log_on_error([&] { note_use(select(world, specs), world); });
  // With one match there is nothing to choose, whichever toolkit is selected.
  const std::vector<Install> matches = usable_installs(specs.front(), {}, world.root);
  return matches.size() == 1 ? matches.front().prefix
                             : prefix_of(specs.front().package(), select(world, specs));
}

}  // namespace cudaenv
