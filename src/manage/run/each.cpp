#include "cudaenv/manage/run/each.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/base/os/process.hpp"
#include "cudaenv/manage/report/check.hpp"
#include "cudaenv/select/activation.hpp"
#include "cudaenv/select/python_path.hpp"

namespace cudaenv {
namespace {

std::vector<EachRun> runs_for(const EachRequest& each_request) {
  std::vector<EachRun> runs(1);
  for (const Package& package : all_packages()) {
    std::vector<EachRun> widened;
    for (const EachRun& run : runs) {
      for (const std::string& request : split_list(each_request.requests.at(package.name))) {
        widened.emplace_back(run).specs.emplace_back(package, request);
      }
    }
    runs = widened.empty() ? runs : widened;
  }
  if (runs.front().specs.empty()) {
    throw Error(k_usage, "`cudaenv each` needs the versions to try")
        .with_hint("name them, as in `cudaenv each --cuda 11.8,12.4 -- ./bench`");
  }
  return runs;
}

/// "cuda-12.4_cudnn-9", fit for the name of a file.
std::string label_of(const Specs& specs) {
  return join(
      collect(specs, [](const Request& each) { return each.package().name + "-" + each.str(); }),
      "_");
}

bool can_run(EachRun& run, const Selection& selection, const Findings& findings) {
  for (const Finding& finding : findings) {
    if (finding.verdict == Verdict::incompatible && run.skipped.empty()) {
      run.skipped = finding.message;
      run.is_impossible = true;
    }
  }
  for (const Choice* choice : selection.choices()) {
    if (choice->problem && !choice->dropped && run.skipped.empty()) {
      run.skipped = choice->problem->what();
    }
  }
  return run.skipped.empty();
}

void run_once(EachRun& run, const Selection& selection, const EachRequest& each_request,
              const World& world) {
  const std::string label = label_of(run.specs);
  Variables variables =
      activate(with_selectors(world.variables, run.specs),
               environment_with_wheels(selection, world,
                                       purpose_of(each_request.command, run.specs, world)));
  variables["CUDAENV_PAIR"] = label;
  Strings command = each_request.command;
  const auto program = find_program(command.front(), variables);
  if (!program) {
    run.skipped = "there is no program " + excerpt(command.front());
    return;
  }
  command.front() = *program;
  const std::uint64_t repeats = each_request.repeats;
  make_directories(each_request.logs);
  for (std::uint64_t round = 1; round <= repeats && run.status.value_or(0) == 0; ++round) {
    const Path log =
        each_request.logs / (label + (repeats > 1 ? fmt::format(".{}", round) : "") + ".log");
    world.reporter.note(fmt::format("Running with {}. The output goes to {}", label, log.string()));
    // What has the name may be a link, whose target is not ours to empty.
    fs::remove(log);
    const File output(log, File::Use::create);
    const auto start = std::chrono::steady_clock::now();
    run.status = run_process_into({command, variables}, output);
    run.seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    run.logs.push_back(log);
    throw_if_interrupted();
  }
}

}  // namespace

std::optional<double> EachRun::median_seconds() const {
  std::vector<double> values = seconds;
  std::ranges::sort(values);
  return values.empty()
             ? std::nullopt
             : std::optional((values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2);
}

std::vector<EachRun> run_each(const EachRequest& each_request, const World& world) {
  unwind_on_interrupt();
  const Judge judge = make_judge(world);
  std::vector<EachRun> runs = runs_for(each_request);
  for (EachRun& run : runs) {
    if (const Selection selection = select(world, run.specs);
        can_run(run, selection, judge_selection(selection, judge, world))) {
      run_once(run, selection, each_request, world);
    }
  }
  return runs;
}

}  // namespace cudaenv
