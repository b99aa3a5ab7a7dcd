#include "cudaenv/manage/run/each.hpp"

#include "cudaenv/commands/commands.hpp"

namespace cudaenv::commands {
namespace {

void print_runs(const std::vector<EachRun>& runs, const Context& context) {
  std::vector<Strings> rows{
      collect(runs.front().specs, [](const Request& each) { return each.package().name; })};
  rows.front().insert(rows.front().end(), {"exit", "seconds"});
  std::vector<Json> entries;
  for (const EachRun& run : runs) {
    const auto seconds = run.median_seconds();
    Strings& row = rows.emplace_back();
    Json::Fields fields;
    for (const Request& request : run.specs) {
      row.push_back(request.str());
      fields.emplace_back(request.package().name, request.str());
    }
    row.push_back(run.status ? std::to_string(*run.status) : "-");
    row.push_back(seconds ? fmt::format("{:.3f}", *seconds) : "skipped: " + run.skipped);
    fields.insert(fields.end(), {{"exit", run.status},
                                 {"seconds", seconds},
                                 {"skipped", run.status ? Json() : Json(run.skipped)},
                                 {"logs", run.logs}});
    entries.push_back(Json::object(fields));
  }
  context.show({{"runs", entries}}, tabulate(rows));
}

}  // namespace

void each(const EachOptions& options, Context& context) {
  const std::uint64_t repeats = parse_number(options.repeat).value_or(0);
  if (repeats == 0) {
    throw Error(k_usage, "--repeat takes a whole number of 1 or more, not {}",
                excerpt(options.repeat));
  }
  const auto runs = run_each({options.requests, options.command, repeats, options.output}, context);
  print_runs(runs, context);
  if (std::ranges::all_of(runs, &EachRun::is_impossible)) {
    context.exit_code = 3;
  } else if (std::ranges::any_of(
                 runs, [](const EachRun& run) { return !run.is_impossible && run.status != 0; })) {
    context.exit_code = 1;
  }
}

}  // namespace cudaenv::commands
