#include "cudaenv/manage/run/run_front.hpp"

#include <tuple>

#include "cudaenv/manage/run/build_view.hpp"
#include "cudaenv/manage/run/path_map.hpp"
#include "cudaenv/model/standard_path.hpp"

namespace cudaenv {
namespace {

/// Empty where nothing may be added to the toolkit.
Strings supply_command(const Selection& selection, const Order& order, const World& world) {
  const Install& toolkit = selection.toolkit.install.value();
  if (selection.toolkit.locked || toolkit.shared || toolkit.name.origin().is_adopted) {
    return {};
  }
  Strings command{world.own.complete_program(), "supply", toolkit.name.str()};
  append(command, order.source.empty() ? Strings() : Strings{"--source=" + order.source});
  append(command,
         collect(selection.components.without, [](auto& each) { return "--without=" + each; }));
  return command;
}

}  // namespace

Path add_front(Environment& environment, Strings& command, const Selection& selection,
               const Resolver& resolver, const World& world) {
  const Install& toolkit = selection.toolkit.install.value();
  if (!k_own_system.is_posix || toolkit.is_runtime_only()) {
    return {};
  }
  const std::string naming =
      naming_of_standard_path(command, environment, resolver.wanted.needs, world);
  const Order& order = resolver.wanted.order;
  Path view =
      order.verbatim
          ? Path()
          : unless_failing(
                [&] { return stand_in_front(environment, selection, resolver.judge, world); },
                [&](const Error& error) {
                  world.reporter.warn(error.in(
                      "cudaenv cannot adjust the build's compiler calls, so they run unchanged"));
                });
  if (view.empty() && !naming.empty()) {
    world.reporter.warn(Error(k_unsupported,
                              "{} uses the path {}, which cudaenv will not redirect to {}", naming,
                              k_standard_path, toolkit.title()));
  }
  if (view.empty()) {
    return {};
  }
  if (!naming.empty()) {
    add_path_map(environment, command, view, toolkit, world);
  }
  environment.values[k_journal_variable] = View{view}.own_file(
      fmt::format("journal-{:x}", std::chrono::system_clock::now().time_since_epoch().count()));
  environment.values[k_supply_variable] = join(supply_command(selection, order, world), "\t");
  return view;
}

Events take_events(const Path& journal) {
  Events events;
  for (const Path& file : {journal, supply_journal(journal)}) {
    if (const Events some = read_journal(file); !some.empty()) {
      append(events, some);
      std::ignore = try_to_remove(file);
    }
  }
  return events;
}

}  // namespace cudaenv
