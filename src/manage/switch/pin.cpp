#include "cudaenv/manage/switch/pin.hpp"

#include "cudaenv/manage/projects.hpp"
#include "cudaenv/manage/switch/hook.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/select/pin_editor.hpp"
#include "cudaenv/select/pin_files.hpp"

namespace cudaenv {
namespace {

/// What the file will select by itself, whatever this shell or another file says on top of it.
Selection selection_of(const Pin& pin, const Specs& specs, Scope scope, const World& world) {
  Situation alone{world.root, without_selectors(world.variables), Path()};
  for (const Path& folder : working_folder_names(world)) {
    if (scope == Scope::project && folder != folder.root_path() &&
        PinFiles(alone).nearest() == nullptr) {
      alone.directory = folder.parent_path();
    }
  }

  // Requests that stood in the file before are left-overs, not part of this command.
  Selection selection = select(alone, with_no_other_library(pin.requests));
  for (Choice& library : selection.libraries) {
    library.scope =
        find_request(specs, library.request.package()) == nullptr ? scope : library.scope;
  }
  return selection;
}

void mention_overrides(const Specs& specs, const Path& file, const World& world) {
  const Selection now = world.select_and_warn();
  const Choice* first = specs.empty() ? &now.toolkit : now.find(specs.front().package());
  if (first != nullptr && first->has_stale_lock()) {
    world.reporter.note(fmt::format(
        "note: {} no longer matches the pin; run `cudaenv lock` to update it", k_lock_name));
  }
  mention_wheels(now, world, world);
  for (const Request& request : specs) {
    const Choice* choice = now.find(request.package());
    if (choice != nullptr && choice->origin != file) {
      world.reporter.note(fmt::format(
          "note: in this folder, {} still selects {}{}", world.display(choice->origin),
          choice->request.title(),
          choice->scope == Scope::shell ? "; to clear that, run `cudaenv use --unset`" : ""));
    }
  }
}

void require_components(const Strings& words) {
  for (const std::string& word : words) {
    if (word != "static" && !names_any(word, collect(known_components(), &Component::name))) {
      throw Error(k_usage, "cudaenv knows no component {}", excerpt(word))
          .suggesting(word,
                      collect(known_components(), [](auto& each) { return stem_of(each.name); }))
          .with_hint("to pin it anyway, add `--force`");
    }
  }
}

/// A pin that lists what to fetch has to suit the machine, but need not be installed yet.
Selection as_if_installed(Selection selection) {
  selection.toolkit.problem.reset();
  for (Choice& library : selection.libraries) {
    library.problem.reset();
  }
  return selection;
}

void set_requests(const Path& file, Scope scope, const SwitchOptions& options,
                  const PinAdditions& additions, const World& world) {
  const Specs typed = forced_specs(options, world);
  PinEditor editor(file);
  const Specs earlier = unless_failing([&] { return editor.result().requests; });
  Specs specs = typed;
  for (const Request& request : additions.chosen) {
    const bool says_less =
        request.version().empty() && find_request(earlier, request.package()) != nullptr;
    if (find_request(typed, request.package()) == nullptr && !says_less) {
      add_request(specs, request);
    }
  }
  for (const Request& request : specs) {
    editor.set(request);
  }
  require_components(options.force ? Strings() : additions.components.with);
  editor.add(additions.components);
  const Selection selection = selection_of(editor.result(), specs, scope, world);
  approve_switch(specs, additions.empty() ? selection : as_if_installed(selection), options.force,
                 world);
  for (const Choice& library : left_over_libraries(specs, selection, scope)) {
    editor.comment_out(library.request,
                       "no build for " + selection.toolkit.request.title() + " was installed");
    world.reporter.warn(library.problem.value().in("removed from " + world.display(file)));
  }
  editor.save();
  if (additions.empty()) {
    world.reporter.note(
        fmt::format("{} now selects {}.", world.display(file), describe(selection)));
  } else {
    const Pin pin = editor.result();
    Strings lines = collect(pin.requests, &Request::spec);
    append(lines, pin.components.lines());
    world.reporter.note(fmt::format(
        "{} now says: {}. Run `cudaenv install` or `cudaenv run` to download what is missing.",
        world.display(file), join(lines, "; ")));
  }
  world.reporter.warn_on_error([&] { mention_overrides(specs, file, world); });
}

void remove_requests(const Path& file, const SwitchOptions& options, const World& world) {
  const std::vector<const Package*> packages = packages_named(options.specs);
  if (!is_present(file)) {
    world.reporter.note(
        fmt::format("There is no {}, so there is nothing to unset.", world.display(file)));
    return;
  }
  PinEditor editor(file);
  for (const Package* package : packages) {
    editor.remove(*package);
  }
  editor.save();
  world.reporter.warn_on_error([&] { editor.result(); });
}

}  // namespace

std::string change_pin(const Path& file, Scope scope, const SwitchOptions& options,
                       const World& world, const PinAdditions& additions) {
  if (options.unset) {
    remove_requests(file, options, world);
    return update_shell(world.variables, {.said = ""}, world);
  }
  set_requests(file, scope, options, additions, world);
  if (scope == Scope::project) {
    remember_project(world);
  } else if (find_request(parse_specs(options.specs), toolkit_package()) != nullptr) {
    // Even the same choice is the user's new word for the projects that have kept another.
    edit_records([](ProjectRecord& record) { record.basis["global"] = "renewed"; }, world);
  }
  return update_shell(world.variables, {.reapply = true}, world);
}

}  // namespace cudaenv
