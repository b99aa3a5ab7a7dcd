#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/trials.hpp"

namespace cudaenv::commands {
namespace {

void print_trials(const std::vector<Trial>& trials, bool json, const Context& context) {
  std::vector<Strings> rows{
      collect(trials.front().specs, [](const Request& each) { return each.package().name; })};
  rows.front().insert(rows.front().end(), {"exit", "seconds"});
  std::vector<Json> entries;
  for (const Trial& trial : trials) {
    const auto seconds = trial.median_seconds();
    Strings& row = rows.emplace_back();
    Json::Fields fields;
    for (const Request& request : trial.specs) {
      row.push_back(request.str());
      fields.emplace_back(request.package().name, request.str());
    }
    row.push_back(trial.status ? std::to_string(*trial.status) : "-");
    row.push_back(seconds ? fmt::format("{:.3f}", *seconds) : "skipped: " + trial.skipped);
    fields.insert(fields.end(), {{"exit", trial.status},
                                 {"seconds", seconds},
                                 {"skipped", trial.status ? Json() : Json(trial.skipped)},
                                 {"logs", trial.logs}});
    entries.push_back(Json::object(fields));
  }
  context.show(json, {{"runs", entries}}, tabulate(rows));
}

}  // namespace

void each(const EachOptions& options, Context& context) {
  const std::uint64_t repeats = parse_number(options.repeat).value_or(0);
  if (repeats == 0) {
    throw Error(k_usage, "--repeat takes a number from 1, not {}", excerpt(options.repeat));
  }
  const auto trials =
      run_trials({options.requests, options.command, repeats, options.output}, context);
  print_trials(trials, options.json, context);
  if (std::ranges::all_of(trials, &Trial::is_impossible)) {
    context.exit_code = 3;
  } else if (std::ranges::any_of(trials, [](const Trial& trial) {
               return !trial.is_impossible && trial.status != 0;
             })) {
    context.exit_code = 1;
  }
}

}  // namespace cudaenv::commands
