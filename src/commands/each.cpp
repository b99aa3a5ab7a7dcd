#include <fcntl.h>

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/base/process.hpp"
#include "cudaenv/commands/judging.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv::commands {
namespace {

struct Trial {
  Specs specs;
  std::string skipped{};  ///< Why it did not run.
  bool is_impossible = false;
  std::optional<int> status{};
  std::vector<double> seconds{};
  Strings logs{};
};

Strings listed(const std::string& text) { return split_words(replace_all(text, ",", " ")); }

std::vector<Trial> trials_for(const EachOptions& options) {
  std::vector<Trial> trials(1);
  for (const Package& package : all_packages()) {
    std::vector<Trial> widened;
    for (const Trial& trial : trials) {
      for (const std::string& request : listed(options.requests.at(package.name))) {
        widened.emplace_back(trial).specs.emplace_back(package, request);
      }
    }
    trials = widened.empty() ? trials : widened;
  }
  if (trials.front().specs.empty()) {
    throw Error("each needs the versions to try")
        .with_hint("as in `cudaenv each --cuda 11.8,12.4 -- ./bench`")
        .as(Failure::usage);
  }
  return trials;
}

/// "cuda-12.4_cudnn-9", fit for the name of a file.
std::string label_of(const Specs& specs) {
  Strings parts;
  for (const Request& request : specs) {
    parts.push_back(request.package().name + "-" + request.str());
  }
  return join(parts, "_");
}

bool can_run(Trial& trial, const Selection& selection, const Judge& judge) {
  for (const Finding& finding : judge.findings(selection)) {
    if (finding.verdict == Verdict::incompatible && trial.skipped.empty()) {
      trial.skipped = finding.message;
      trial.is_impossible = true;
    }
  }
  for (const Choice* choice : selection.choices()) {
    if (choice->problem && !choice->dropped && trial.skipped.empty()) {
      trial.skipped = choice->problem->what();
    }
  }
  return trial.skipped.empty();
}

void run_trial(Trial& trial, const Selection& selection, std::uint64_t repeats,
               const EachOptions& options, const Context& context) {
  const std::string label = label_of(trial.specs);
  Variables variables =
      activate(with_selectors(context.variables, trial.specs), environment_for(selection, context));
  variables["CUDAENV_PAIR"] = label;
  Strings command = options.command;
  const auto program = find_program(command.front(), variables);
  if (!program) {
    trial.skipped = "there is no program " + excerpt(command.front());
    return;
  }
  command.front() = *program;
  make_directories(options.output);
  for (std::uint64_t round = 1; round <= repeats && trial.status.value_or(0) == 0; ++round) {
    const Path log =
        Path(options.output) / (label + (repeats > 1 ? fmt::format(".{}", round) : "") + ".log");
    context.console.note(fmt::format("Running under {}; output in {}", label, log.string()));
    const File output(log, O_WRONLY | O_CREAT | O_TRUNC);
    const auto start = std::chrono::steady_clock::now();
    trial.status = run_process_into({command, variables}, output);
    trial.seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    trial.logs.push_back(log);
    throw_if_interrupted();
  }
}

std::optional<double> median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty()
             ? std::nullopt
             : std::optional((values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2);
}

void print_trials(const std::vector<Trial>& trials, bool json, const Context& context) {
  std::vector<Strings> rows(1);
  for (const Request& request : trials.front().specs) {
    rows.front().push_back(request.package().name);
  }
  rows.front().insert(rows.front().end(), {"exit", "seconds"});
  std::vector<Json> entries;
  for (const Trial& trial : trials) {
    const auto seconds = median_of(trial.seconds);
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
                                 {"logs", Json::array(trial.logs)}});
    entries.push_back(Json::object(fields));
  }
  context.console.print(json ? Json::object({{"runs", Json::array(entries)}}).str() : table(rows));
}

}  // namespace

void each(const EachOptions& options, Context& context) {
  const std::uint64_t repeats = parse_number(options.repeat).value_or(0);
  if (repeats == 0) {
    throw Error("--repeat takes a number from 1, not {}", excerpt(options.repeat))
        .as(Failure::usage);
  }
  unwind_on_interrupt();
  const Judge judge(context);
  std::vector<Trial> trials = trials_for(options);
  for (Trial& trial : trials) {
    if (const Selection selection = select(context, trial.specs);
        can_run(trial, selection, judge)) {
      run_trial(trial, selection, repeats, options, context);
    }
  }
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
