#include "cudaenv/manage/locking.hpp"
#include "cudaenv/manage/planning.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/store/this_machine.hpp"

namespace cudaenv {
namespace {

/// What the files around the working folder ask for; this shell's choice is not the project's.
Selection pinned_selection(const World& world) {
  Selection selection = select({world.root, without_selectors(world.variables), world.directory});
  world.warn_of(selection.ignored);
  const std::vector<const Choice*> choices = selection.choices();
  if (std::ranges::all_of(choices,
                          [](const Choice* each) { return each->scope > Scope::project; })) {
    throw Error(k_usage, "no version is given, and no {} here or above names one", k_pin_name)
        .with_hint(
            "name one, as in `cudaenv install 12.4`; `cudaenv list --remote` shows them all");
  }
  if (is_for_windows(world.variables)) {
    mention_linux_only(selection.project.value().requests, world);
  }
  if (const Pin& nearest = selection.project.value(); selection.toolkit.locked &&
                                                      selection.toolkit.origin != nearest.file &&
                                                      !nearest.components.empty()) {
    world.reporter.warn(Error(k_lock_mismatch,
                              "the toolkit is locked, so the components in {} do not apply to it",
                              world.display(nearest.file))
                            .with_hint("move them to {}, and run `cudaenv lock` there",
                                       world.display(selection.toolkit.origin)));
  }
  return selection;
}

void check_order(const Order& order, const World& world) {
  const auto& [specs, typed] = std::tie(order.specs, order.components);
  for (const Request& request : specs) {
    if (request.steps_aside() || request.pattern().origin().is_adopted) {
      throw Error(k_usage, "{} is not something to install", request.title())
          .with_hint("`cudaenv list --remote` shows what is");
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
    world.reporter.warn(
        Error(k_usage, "--cuda is for libraries, and none is named").with_hint("leave it out"));
  }
}

/// Those that the project itself has made, and that ask for something.
std::vector<Choice> own_choices(const std::vector<const Choice*>& choices) {
  return filtered(collect(choices, [](const Choice* each) { return *each; }),
                  [](const Choice& each) {
                    return each.scope == Scope::project && !each.request.steps_aside();
                  });
}

}  // namespace

Agenda agenda_for(const Order& order, const World& world) {
  check_order(order, world);
  Agenda agenda;
  if (order.specs.empty()) {
    const Selection selection = pinned_selection(world);
    agenda.components = selection.components;
    agenda.choices = own_choices(selection.choices());
  } else if (order.keep_installed && find_request(order.specs, toolkit_package()) == nullptr) {
    // A CI step that names only a library still needs the project's toolkit.
    const Selection selection = select(world);
    agenda.choices = own_choices({&selection.toolkit});
    agenda.components = agenda.choices.empty() ? ComponentChoice() : selection.components;
  }
  for (const Request& request : with_needed_packages(order.specs)) {
    agenda.choices.push_back({request, Scope::command, "the command line"});
  }
  agenda.components.overlay(order.components);
  agenda.components.need(needed_components(collect(agenda.choices, &Choice::request)));
  for (Choice& choice : agenda.choices) {
    if (order.locked && !choice.locked) {
      throw why_unlocked(choice, world);
    }
    if (!order.components.empty() || order.cuda) {
      choice.locked.reset();
    }
  }
  return agenda;
}

void mention_linux_only(const Specs& pinned, const World& world) {
  for (const Request& request : pinned) {
    if (request.package().is_linux_only && !request.steps_aside()) {
      world.reporter.note(
          fmt::format("note: {} is only for Linux, so Windows goes without", request.title()));
    }
  }
}

}  // namespace cudaenv
