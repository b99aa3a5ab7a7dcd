#include "cudaenv/commands/planning.hpp"

#include "cudaenv/catalog/components.hpp"
#include "cudaenv/commands/installing.hpp"
#include "cudaenv/commands/locking.hpp"
#include "cudaenv/install/receipt.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv::commands {
namespace {

/// What the files around the working folder ask for; this shell's choice is not the project's.
Selection pinned_selection(const Context& context) {
  Selection selection =
      select({context.root, without_selectors(context.variables), context.directory});
  context.warn_of(selection.ignored);
  const std::vector<const Choice*> choices = selection.choices();
  if (std::ranges::all_of(choices,
                          [](const Choice* each) { return each->scope > Scope::project; })) {
    throw Error("no version is given, and no {} here or above names one", k_pin_name)
        .with_hint("name one, as in `cudaenv install 12.4`; `cudaenv list --remote` shows them all")
        .as(Failure::usage);
  }
  return selection;
}

/// The toolkit that a library installed on its own has to fit.
std::optional<Version> toolkit_to_serve(const Context& context) {
  const Choice toolkit = select(context).toolkit;
  const std::vector<Install> installed = context.root.installs(toolkit_package());
  if (toolkit.scope == Scope::fallback && !installed.empty()) {
    return installed.front().name.version;
  }
  return toolkit_version(toolkit, context.variables);
}

bool holds_all_of(const Plan& receipt, const ComponentChoice& choice) {
  const auto holds = [&](const std::string& word) {
    return word == "static"
               ? contains(receipt.choice.with, word)
               : std::ranges::any_of(receipt.components, [&](const std::string& component) {
                   return names_component(word, component);
                 });
  };
  const Profile held = receipt.choice.profile.value_or(Profile::standard);
  const Profile wanted = choice.profile.value_or(held);
  const bool covered = wanted == held || held == Profile::full ||
                       (held == Profile::standard && wanted != Profile::full);
  const bool restores_something =
      choice.profile && receipt.choice.without != choice.without && !receipt.choice.without.empty();
  return covered && !restores_something && std::ranges::all_of(choice.with, holds);
}

/// The receipt of the install that `want` would select as things stand.
const Plan* installed_match(const Want& want, const Root& root) {
  for (const Install& install : root.matching(want.request)) {
    if (!want.cuda || install.name.serves(*want.cuda)) {
      return want.receipt_of(install.name);
    }
  }
  return nullptr;
}

class Planner {
 public:
  Planner(const InstallOptions& options, Catalog& catalog, const Context& context)
      : m_options(&options), m_catalog(&catalog), m_context(&context) {}

  /// With `pinned`, any installed match will do; else a newer release is looked for.
  Plan plan(Want want, bool pinned) const {
    const Package& package = want.request.package();
    want.receipts = read_receipts(m_context->root, package);
    want.reinstall = m_options->force;
    want.dry_run = m_options->dry_run;
    const Plan* match = installed_match(want, m_context->root);
    const bool is_linked = match != nullptr && match->name.provenance == Provenance::linked;
    // An adopted toolkit serves a project as it is; whoever asks for an install wants their own.
    if (is_linked && (!pinned || want.reinstall)) {
      match = nullptr;
    }
    const bool serves =
        match != nullptr && !want.reinstall && (is_linked || holds_all_of(*match, want.choice));
    const bool from_elsewhere =
        !m_options->source.empty() && match != nullptr && match->source != m_options->source;
    const bool settled =
        match != nullptr && !from_elsewhere &&
        (pinned || match->name == want.request.pattern() || want.request.version().size() >= 3);
    if (settled && serves) {
      return *match;
    }
    if (settled) {
      want.request = Request(package, match->name.str());
    }
    try {
      // Another source's copy of a series that is installed would be of no use.
      const bool has_own = serves && match->name.provenance == Provenance::nvidia &&
                           want.request.version().size() >= 2;
      return m_catalog->plan(want, !has_own);
    } catch (const Error& error) {
      if (error.failure() != Failure::unreachable || !serves || from_elsewhere) {
        throw;
      }
      m_context->console.warn(Error("{}; there may be a newer release", error.what()));
      return *match;
    }
  }

 private:
  const InstallOptions* m_options;
  Catalog* m_catalog;
  const Context* m_context;
};

void check_requests(const Specs& specs, const ComponentChoice& typed) {
  for (const Request& request : specs) {
    if (request.steps_aside() || request.pattern().provenance == Provenance::linked) {
      throw Error("{} is not something to install", request.title())
          .with_hint("`cudaenv list --remote` shows what is")
          .as(Failure::usage);
    }
  }
  const ComponentChoice usable = library_share_of(typed);
  if (!specs.empty() && !specs.front().package().is_toolkit() &&
      (usable.with != typed.with || usable.without != typed.without)) {
    throw Error("{} has no components to choose, except `static`", specs.front().package().title)
        .with_hint("to change a toolkit's components, name the toolkit")
        .as(Failure::usage);
  }
}

}  // namespace

ComponentChoice library_share_of(ComponentChoice choice) {
  const auto other = [](const std::string& word) { return word != "static"; };
  std::erase_if(choice.with, other);
  std::erase_if(choice.without, other);
  choice.profile.reset();
  return choice;
}

Order read_order(const InstallOptions& options, const Context& context) {
  const Specs specs = parse_specs(options.specs);
  const ComponentChoice typed = choice_from(options);
  check_requests(specs, typed);
  const bool adjusted = !typed.empty() || !options.cuda.empty();
  if (options.locked && (adjusted || !specs.empty())) {
    throw Error("--locked takes the versions and components from {}", k_lock_name)
        .with_hint("change {} and run `cudaenv lock`, or leave out --locked", k_pin_name)
        .as(Failure::usage);
  }
  if (!options.cuda.empty() && specs.size() == 1 && specs.front().package().is_toolkit()) {
    context.console.warn(
        Error("--cuda is for libraries, and none is named").with_hint("leave it out"));
  }
  Order order;
  for (const Request& request : specs) {
    order.choices.push_back({request, Scope::command, "the command line"});
  }
  if (specs.empty()) {
    const Selection selection = pinned_selection(context);
    order.components = selection.project.value().components;
    for (const Choice* each : selection.choices()) {
      if (each->scope == Scope::project && !each->request.steps_aside()) {
        order.choices.push_back(*each);
      }
    }
  }
  // A CI step that names only a library still needs the project's toolkit.
  if (options.keep_installed && !specs.empty() && !specs.front().package().is_toolkit()) {
    const Selection selection = select(context);
    if (selection.toolkit.scope == Scope::project && !selection.toolkit.request.steps_aside()) {
      order.choices.insert(order.choices.begin(), selection.toolkit);
      order.components = selection.project.value().components;
    }
  }
  order.components.overlay(typed);
  for (Choice& choice : order.choices) {
    if (options.locked && !choice.locked) {
      throw why_unlocked(choice, context);
    }
    if (adjusted) {
      choice.locked.reset();
    }
  }
  return order;
}

std::vector<Plan> plan_installs(const InstallOptions& options, Catalog& catalog,
                                const Context& context) {
  const auto [choices, choice] = read_order(options, context);
  const bool pinned = options.specs.empty() || options.keep_installed;
  if (options.specs.empty() && choice_from(options).empty() && !choices.empty()) {
    const Choice& first = choices.front();
    if (!first.locked && is_file(lock_file_beside(first.origin))) {
      context.console.warn(why_unlocked(first, context));
    }
  }
  std::optional<Version> cuda = cuda_from(options);
  const Planner planner(options, catalog, context);
  std::vector<Plan> plans;
  for (const Choice& each : choices) {
    const Request& request = each.request;
    if (each.locked) {
      plans.push_back(plan_locked(*each.locked, options, catalog, context.root));
      cuda = request.package().is_toolkit() ? plans.back().name.version : cuda;
      continue;
    }
    if (request.package().is_toolkit()) {
      plans.push_back(planner.plan({request, std::nullopt, choice}, pinned));
      cuda = cuda.value_or(plans.back().name.version);
      continue;
    }
    const bool names_its_build = !request.pattern().cuda.empty();
    const auto served = cuda || names_its_build ? cuda : toolkit_to_serve(context);
    plans.push_back(planner.plan({request, served, library_share_of(choice)}, pinned));
  }
  return plans;
}

}  // namespace cudaenv::commands
