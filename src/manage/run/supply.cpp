#include "cudaenv/manage/run/supply.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/front/journal.hpp"
#include "cudaenv/manage/install/execute.hpp"
#include "cudaenv/manage/machines.hpp"
#include "cudaenv/manage/run/build_view.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv {

void supply_component(const SupplyRequest& request, const World& world) {
  unwind_on_interrupt();
  if (std::ranges::any_of(request.without,
                          [&](auto& word) { return names_component(word, request.component); })) {
    throw Error(k_refused, "the build needs {}, but a `without` line in {} excludes it",
                request.component, k_pin_name);
  }
  World own = world;
  own.variables = deactivate(world.variables);
  const Requirements wanted{.order = {.source = request.source, .keep_installed = true},
                            .is_for_run = true};
  Catalog catalog(own, request.source, own.reporter);
  const LazyJudge judge = lazy_judge(own);
  const Resolver resolver{wanted, own, judge, catalog};
  const Requirement toolkit{{Request(toolkit_package(), request.toolkit), Scope::run, ""},
                            {std::nullopt, {request.component}, {}}};
  Resolution resolution{.installs = {resolve_package(toolkit, {}, resolver)}};
  if (resolution.needs_downloads()) {
    execute(resolution, resolver, own);
    update_views(resolution.installs.front().install, own);
    add_to_journal(supply_journal(value_of(world.variables, k_journal_variable)),
                   {{Event::Kind::installed, request.component}});
  }
}

}  // namespace cudaenv
