#include "cudaenv/commands/switching.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv::commands {
namespace {

void show_requests(const std::optional<Pin>& pin, const char* command, const Context& context) {
  if (!pin || pin->requests.empty()) {
    throw Error("no {} version is set", command)
        .with_hint("set one with `cudaenv {} 12.4`", command);
  }
  for (const Request& request : pin->requests) {
    context.console.print(request.spec());
  }
}

/// What the file will select by itself, whatever this shell or another file says on top of it.
Selection selection_of(const Pin& pin, const Specs& specs, Scope scope, const Context& context) {
  Situation alone{context.root, without_selectors(context.variables), Path()};
  if (scope == Scope::project && context.directory != context.directory.root_path()) {
    alone.directory = context.directory.parent_path();
  }
  Specs requests = pin.requests;
  for (const Package& package : all_packages()) {
    if (!package.is_toolkit() && find_request(requests, package) == nullptr) {
      requests.emplace_back(package, "none");
    }
  }
  // Requests that stood in the file before are left-overs, not part of this command.
  Selection selection = select(alone, requests);
  for (Choice& library : selection.libraries) {
    library.scope =
        find_request(specs, library.request.package()) == nullptr ? scope : library.scope;
  }
  return selection;
}

void mention_overrides(const Specs& specs, const Path& file, const Context& context) {
  const Selection now = context.select_aloud();
  const Choice* first = now.find(specs.front().package());
  if (first != nullptr && first->scope == Scope::project && !first->locked &&
      !first->request.steps_aside() && is_file(lock_file_beside(first->origin))) {
    context.console.note(
        fmt::format("note: {} no longer matches; run `cudaenv lock`", k_lock_name));
  }
  for (const Request& request : specs) {
    const Choice* choice = now.find(request.package());
    if (choice != nullptr && choice->origin != file) {
      context.console.note(
          fmt::format("note: here {} still selects {}{}", context.display(choice->origin),
                      choice->request.title(),
                      choice->scope == Scope::shell ? "; `cudaenv use --unset` lets go" : ""));
    }
  }
}

void set_requests(const Path& file, Scope scope, const SwitchOptions& options,
                  const Context& context) {
  const Specs specs = forced_specs(options, context);
  PinEditor editor(file);
  for (const Request& request : specs) {
    editor.set(request);
  }
  const Selection selection = selection_of(editor.result(), specs, scope, context);
  approve_switch(specs, selection, options.force, context);
  for (const Choice& library : left_over_libraries(specs, selection, scope)) {
    editor.comment_out(library.request,
                       "no build for " + selection.toolkit.request.title() + " was installed");
    context.console.warn(library.problem.value().in("dropped from " + context.display(file)));
  }
  editor.save();
  context.console.note(
      fmt::format("{} now selects {}.", context.display(file), describe(selection)));
  try {
    mention_overrides(specs, file, context);
  } catch (const Error& error) {
    context.console.warn(error);
  }
}

void remove_requests(const Path& file, const SwitchOptions& options, const Context& context) {
  const std::vector<const Package*> packages = packages_to_unset(options.specs);
  if (!is_present(file)) {
    context.console.note(
        fmt::format("There is no {}, so nothing to unset.", context.display(file)));
    return;
  }
  PinEditor editor(file);
  for (const Package* package : packages) {
    editor.remove(*package);
  }
  editor.save();
  try {
    editor.result();
  } catch (const Error& error) {
    context.console.warn(error);
  }
}

void change_pin(const Path& file, Scope scope, const SwitchOptions& options,
                const Context& context) {
  if (options.unset) {
    remove_requests(file, options, context);
    update_shell(context.variables, {.said = ""}, context);
  } else {
    set_requests(file, scope, options, context);
    update_shell(context.variables, {.reapply = true}, context);
  }
}

}  // namespace

void local(const SwitchOptions& options, Context& context) {
  if (context.directory.empty()) {
    throw Error("the working folder has been deleted").with_hint("change to the project's folder");
  }
  if (options.specs.empty() && !options.unset) {
    show_requests(context.select_aloud().project, "local", context);
  } else {
    change_pin(context.directory / k_pin_name, Scope::project, options, context);
  }
}

void global(const SwitchOptions& options, Context& context) {
  if (options.specs.empty() && !options.unset) {
    show_requests(read_pin(context.root.version_file()), "global", context);
  } else {
    change_pin(context.root.version_file(), Scope::user, options, context);
  }
}

}  // namespace cudaenv::commands
