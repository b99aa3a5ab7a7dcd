#include "cudaenv/manage/trials.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/base/os/process.hpp"
#include "cudaenv/manage/judging.hpp"
#include "cudaenv/select/activation.hpp"

namespace cudaenv {
namespace {

std::vector<Trial> trials_for(const Experiment& experiment) {
  std::vector<Trial> trials(1);
  for (const Package& package : all_packages()) {
    std::vector<Trial> widened;
    for (const Trial& trial : trials) {
      for (const std::string& request : split_list(experiment.requests.at(package.name))) {
        widened.emplace_back(trial).specs.emplace_back(package, request);
      }
    }
    trials = widened.empty() ? trials : widened;
  }
  if (trials.front().specs.empty()) {
    throw Error(k_usage, "each needs the versions to try")
        .with_hint("as in `cudaenv each --cuda 11.8,12.4 -- ./bench`");
  }
  return trials;
}

/// "cuda-12.4_cudnn-9", fit for the name of a file.
std::string label_of(const Specs& specs) {
  return join(
      collect(specs, [](const Request& each) { return each.package().name + "-" + each.str(); }),
      "_");
}

bool can_run(Trial& trial, const Selection& selection, const Findings& findings) {
  for (const Finding& finding : findings) {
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

void run_trial(Trial& trial, const Selection& selection, const Experiment& experiment,
               const World& world) {
  const std::string label = label_of(trial.specs);
  Variables variables =
      activate(with_selectors(world.variables, trial.specs), environment_for(selection, world));
  variables["CUDAENV_PAIR"] = label;
  Strings command = experiment.command;
  const auto program = find_program(command.front(), variables);
  if (!program) {
    trial.skipped = "there is no program " + excerpt(command.front());
    return;
  }
  command.front() = *program;
  const std::uint64_t repeats = experiment.repeats;
  make_directories(experiment.logs);
  for (std::uint64_t round = 1; round <= repeats && trial.status.value_or(0) == 0; ++round) {
    const Path log =
        experiment.logs / (label + (repeats > 1 ? fmt::format(".{}", round) : "") + ".log");
    world.reporter.note(fmt::format("Running under {}; output in {}", label, log.string()));
    const File output(log, File::Use::replace);
    const auto start = std::chrono::steady_clock::now();
    trial.status = run_process_into({command, variables}, output);
    trial.seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    trial.logs.push_back(log);
    throw_if_interrupted();
  }
}

}  // namespace

std::optional<double> Trial::median_seconds() const {
  std::vector<double> values = seconds;
  std::ranges::sort(values);
  return values.empty()
             ? std::nullopt
             : std::optional((values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2);
}

std::vector<Trial> run_trials(const Experiment& experiment, const World& world) {
  unwind_on_interrupt();
  const Judge judge = make_judge(world);
  std::vector<Trial> trials = trials_for(experiment);
  for (Trial& trial : trials) {
    if (const Selection selection = select(world, trial.specs);
        can_run(trial, selection, judge_selection(selection, judge, world))) {
      run_trial(trial, selection, experiment, world);
    }
  }
  return trials;
}

}  // namespace cudaenv
