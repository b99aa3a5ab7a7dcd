#include "cudaenv/resolve/requirements.hpp"

#include "cudaenv/resolve/lock.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/store/settings.hpp"

namespace cudaenv {
namespace {

void check_order(const Order& order, Requirements& wanted) {
  const auto& [specs, typed] = std::tie(order.specs, order.components);
  for (const Request& request : specs) {
    if (request.is_system_or_none() || request.pattern().origin().is_adopted) {
      throw Error(k_usage, "{} cannot be installed", request.title())
          .with_hint("run `cudaenv list --remote` to see the versions that can be installed");
    }
  }
  if (const ComponentChoice usable =
          specs.empty() ? typed : typed.share_of(specs.front().package());
      usable.with != typed.with || usable.without != typed.without) {
    throw Error(k_usage, "{} has no components to choose, except `static`",
                specs.front().package().title)
        .with_hint("to change a toolkit's components, name the toolkit");
  }
  if (order.locked && (!typed.empty() || order.cuda || !specs.empty())) {
    throw Error(k_usage, "--locked takes the versions and components from {}", k_lock_name)
        .with_hint("change {} and run `cudaenv lock`, or leave out --locked", k_pin_name);
  }
  if (order.cuda && specs.size() == 1 && specs.front().package().traits().is_cuda_release) {
    wanted.warnings.push_back(
        Error(k_usage, "--cuda says which toolkit a library is for, but you named no library")
            .with_hint("leave out --cuda"));
  }
}

/// What the files around the working folder ask for; this shell's choice is not the project's.
Selection pinned_selection(Requirements& wanted, const Situation& situation) {
  Selection selection = select_by_files(situation, situation.directory);
  if (!contains(selection.choices(), Scope::project, &Choice::scope)) {
    throw Error(k_usage, "you named no version, and no {} in this folder or its parents names one",
                k_pin_name)
        .with_hint(
            "name one, as in `cudaenv install 12.4`; `cudaenv list --remote` shows them all");
  }
  append(wanted.warnings, selection.ignored);
  const Pin& nearest = selection.project.value();
  if (is_for_windows(situation.variables)) {
    wanted.notes = linux_only_notes(nearest.requests);
  }
  if (selection.toolkit.locked && selection.toolkit.origin != nearest.file &&
      !nearest.components.empty()) {
    wanted.warnings.push_back(
        Error(k_lock_mismatch, "the toolkit is locked, so the components in {} do not apply to it",
              situation.display(nearest.file))
            .with_hint("move them to {}, and run `cudaenv lock` there",
                       situation.display(selection.toolkit.origin)));
  }
  return selection;
}

/// Components on the command line, or a `--cuda` for libraries, overrule a lock.
void add_package(Choice choice, ComponentChoice components, Requirements& wanted) {
  const Order& order = wanted.order;
  const Package& package = choice.request.package();
  if (order.cuda ||
      (!order.components.empty() && (!wanted.is_for_run || package.traits().has_components))) {
    choice.locked.reset();
  }
  components.overlay(order.components);
  const bool is_named = choice.scope == Scope::command && !wanted.is_for_run;
  wanted.packages.push_back({.choice = std::move(choice),
                             .components = components.share_of(package),
                             .is_named = is_named});
}

/// What was built in a project goes on with the installs that it was built with.
void keep_last_run(Situation& situation) {
  const Path top = project_top(situation);
  for (Path folder = situation.directory; folder.has_filename(); folder = folder.parent_path()) {
    if (Specs ran = find_project_record(situation.root, folder).ran; !ran.empty()) {
      std::erase_if(ran,
                    [&](const Request& each) { return situation.root.matching(each).empty(); });
      situation.variables[k_run_variable] = to_string(ran);
      return;
    }
    if (folder == top) {
      return;
    }
  }
}

void add_tools(Requirements& wanted, const Situation& situation) {
  const Workload& workload = wanted.workload;
  if (!workload.needs_program("ninja") && !workload.needs_program("cc")) {
    return;
  }
  const Variables users = deactivate(situation.variables);
  const auto add = [&](const Package& package, const Strings& versions) {
    if (const Choice* choice = wanted.selection->find(package);
        choice == nullptr || choice->scope >= Scope::run) {
      const Specs ranked =
          collect(situation.root.installs(package).empty() ? versions : Strings{"latest"},
                  [&](const std::string& each) { return Request(package, each); });
      wanted.tools.push_back({.choice = {ranked.front(), Scope::run, ""},
                              .alternatives = {ranked.begin() + 1, ranked.end()}});
    }
  };
  if (workload.needs_program("ninja") && !find_program("ninja", users) &&
      !is_program(workload.python->prefix / "bin/ninja")) {
    // Later ones need a newer libstdc++ than most machines have.
    add(require_package("ninja"), {"1.11", "latest"});
  }
  if (workload.needs_program("cc") && !workload.builds && !wanted.order.without_gcc &&
      is_auto_gcc_on(situation) && value_of(users, "CC").empty() && !find_program("gcc", users) &&
      !find_program("clang", users)) {
    add(gcc_package(), {"12", "latest"});
  }
}

/// Reads the project, as far as its pin and lock leave anything open.
void add_needs_of_build(Requirements& wanted, const Strings& command, const LazyJudge& judge,
                        const Situation& situation) {
  const Selection& selection = *wanted.selection;
  Requirement& toolkit = wanted.packages.front();
  const bool takes_components = !selection.toolkit.locked && !toolkit.components.profile;
  const Build build{command, !wanted.order.verbatim && k_own_system.is_posix,
                    wanted.workload.limits};
  wanted.build_folder =
      find_build_folder(command, situation, !selection.is_pinned && !command.empty());
  if (!selection.is_pinned) {
    wanted.needs = detect_needs(situation, judge().matrix(), build);
    // A part that has not been built by itself may have been built from the top.
    ProjectRecord own_record = find_project_record(situation.root, wanted.needs.part);
    wanted.last_run = own_record.ran.empty()
                          ? find_project_record(situation.root, project_top(situation))
                          : own_record;
  } else if (takes_components) {
    wanted.needs = detect_parts(situation, build);
  } else if (k_own_system.is_posix) {
    wanted.needs = detect_standard_path(situation, build);
  }
  std::vector<Need>& parts = wanted.needs.parts;
  for (const PythonModule* module : wanted.workload.modules) {
    for (const std::string& name : module->components) {
      std::erase_if(parts,
                    [&](const Need& each) { return each.name == name && !each.excuse.empty(); });
      parts.insert(parts.end(), contains(parts, name, &Need::name) ? 0 : 1,
                   {name, {"the Python environment", 0, module->title}});
    }
  }
  const Strings in_wheels = wheel_parts(wanted.workload).owners;
  std::erase_if(
      parts, [&](const Need& each) { return !each.is_static && contains(in_wheels, each.name); });
  toolkit.optional_components = takes_components ? wanted.needs.component_words() : Strings();
}

}  // namespace

Requirements requirements_for_exec(const Specs& specs, const Situation& situation) {
  return {.selection = select(situation, specs)};
}

Requirements requirements_for_run(const Order& order, const Strings& command,
                                  const LazyJudge& judge, const Situation& situation,
                                  bool ignores_pins) {
  // What an outer `run` has chosen was for its own project.
  Situation own = ignores_pins
                      ? Situation{situation.root, without_selectors(situation.variables), {}}
                      : situation;
  own.variables.erase(k_run_variable);
  Workload workload = read_workload(command, judge, situation);
  workload.builds = workload.builds || !order.components.empty();
  if (!workload.builds) {
    keep_last_run(own);
  }
  const bool adds_gcc = workload.builds && !order.without_gcc && is_auto_gcc_on(situation);
  Requirements wanted{.order = order,
                      .selection = select(own, order.specs),
                      .workload = std::move(workload),
                      .default_profile = Profile::minimal,
                      .is_for_run = true,
                      .adds_gcc = adds_gcc};
  wanted.order.keep_installed = true;
  const Selection& selection = *wanted.selection;
  for (const Choice* choice : selection.choices()) {
    if (choice == &selection.toolkit || !choice->request.is_system_or_none()) {
      add_package(*choice, selection.components, wanted);
    }
  }
  if (wanted.workload.builds) {
    add_needs_of_build(wanted, command, judge, situation);
  }
  add_tools(wanted, situation);
  if (selection.toolkit.has_stale_lock()) {
    wanted.warnings.push_back(why_unlocked(selection.toolkit, situation));
  }
  return wanted;
}

Requirements requirements_for_install(const Order& order, const Situation& situation) {
  Requirements wanted{.order = order,
                      .adds_gcc = !order.without_gcc && is_auto_gcc_on(situation),
                      .adds_to_toolkit = true};
  check_order(order, wanted);
  if (!order.framework.empty()) {
    return order.specs.empty() ? wanted
                               : throw Error(k_usage, "--for chooses the versions itself")
                                     .with_hint("give either versions or --for");
  }
  wanted.order.keep_installed |= order.specs.empty();
  // A CI step that names only a library still needs the project's toolkit.
  if (wanted.order.keep_installed && find_request(order.specs, toolkit_package()) == nullptr) {
    const Selection selection =
        order.specs.empty() ? pinned_selection(wanted, situation) : select(situation);
    for (const Choice* choice :
         order.specs.empty() ? selection.choices() : std::vector{&selection.toolkit}) {
      if (order.locked && choice->scope == Scope::project && !choice->request.is_system_or_none() &&
          !choice->locked) {
        throw why_unlocked(*choice, situation);
      }
      if (choice->scope == Scope::project && !choice->request.is_system_or_none()) {
        add_package(*choice, selection.components, wanted);
      }
    }
  }
  if (!wanted.packages.empty()) {
    Requirement& first = wanted.packages.front();
    if (first.package().traits().has_components && !first.choice.locked) {
      first.optional_components = detected_components(first.components, situation);
    }
    if (order.components.empty() && !order.cuda && first.choice.has_stale_lock()) {
      wanted.warnings.push_back(why_unlocked(first.choice, situation));
    }
  }
  for (const Request& request : with_needed_packages(order.specs)) {
    add_package({request, Scope::command, "the command line"}, {}, wanted);
  }
  return wanted;
}

Strings detected_components(const ComponentChoice& named, const Situation& situation) {
  return named.profile ? Strings() : detect_parts(situation, {}).component_words();
}

Strings linux_only_notes(const Specs& pinned) {
  const auto is_left_out = [](const Request& each) {
    return each.package().is_linux_only && !each.is_system_or_none();
  };
  return collect(filtered(pinned, is_left_out), [](const Request& each) {
    return fmt::format("note: {} exists only for Linux, so it is left out on Windows",
                       each.title());
  });
}

bool is_auto_gcc_on(const Situation& situation) {
  const auto setting = Settings(situation.root, situation.variables).get("auto-gcc");
  if (setting && setting->value != "on" && setting->value != "off") {
    throw with_setting_origin(Error(k_bad_setting, "auto-gcc cannot be {}", excerpt(setting->value))
                                  .with_hint("write `on` or `off`"),
                              *setting);
  }
  return !setting || setting->value == "on";
}

}  // namespace cudaenv
