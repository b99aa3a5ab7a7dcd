#include "cudaenv/manage/report/explain.hpp"

namespace cudaenv {
namespace {

std::string summary_of(const Machine& machine) {
  Strings parts = distinct(machine.gpus, &Gpu::title);
  if (machine.driver) {
    parts.insert(parts.begin(), "driver " + machine.driver->str());
  }
  return parts.empty() ? "" : ": " + join(parts, ", ");
}

bool could_be(const Machine& mentioned, const Machine& own) {
  return (!mentioned.driver || (own.driver && own.driver->starts_with(*mentioned.driver))) &&
         (!mentioned.driver_cuda ||
          mentioned.driver_cuda == driver_ceiling(own, built_in_matrix())) &&
         (mentioned.gpus.empty() || std::ranges::any_of(mentioned.gpus, [&](const Gpu& gpu) {
            // A program that reports its GPU has the driver's name for it.
            const bool is_in_passing =
                !matches_any(gpu.name, {"", "NVIDIA *", "GeForce *", "Tesla *", "Quadro *"});
            return contains(own.gpus, gpu.capability, &Gpu::capability) ||
                   (is_in_passing && !own.gpus.empty());
          }));
}

void add_own_installs(ExplainInput& input, const Selection& selection, bool is_this_machine,
                      const Judge& judge, const World& world) {
  input.installs = world.root.all_installs();

  for (const Choice* choice : selection.choices()) {
    if (choice->install) {
      input.selected.push_back(*choice->install);
    }
  }
  // The nvcc on this machine's PATH says nothing of another machine's.
  if (is_this_machine || !selection.toolkit.request.is_system_or_none()) {
    input.subject = subject_selected(selection, judge, world);
  }
}

}  // namespace

std::vector<Explanation> explain_log(const std::string& file, const MachineOptions& machine,
                                     const World& world) {
  if (machine.files.size() > 1 || (file == "-" && contains(machine.files, "-"))) {
    throw Error(k_usage,
                "`cudaenv explain` takes one log and one machine, and only one of them can come "
                "from a pipe")
        .with_hint("name the log first: `cudaenv explain build.log --machine node.txt`");
  }
  File log = open_or_prompt(file, "error message", world);
  const LogReading reading = scan_log(log);
  if (reading.matches.empty()) {
    return {};
  }
  // A faulty pin or setting may be what the user is fighting, and must not keep the answer back.
  const auto warn = [&](const Error& error) { world.reporter.warn(error); };
  std::optional<Judge> judge;
  if (!machine.empty()) {
    judge = make_judge(world, machine);
  } else if (!reading.described) {
    judge = unless_failing([&] { return std::optional(make_judge(world)); }, warn)
                .value_or(Judge(built_in_matrix(), {Machine()}, {}));
  }
  const auto& other = reading.described ? reading.described : reading.mentioned;
  const bool is_anothers =
      machine.empty() && other && (!judge || !could_be(*other, judge->machines().front()));
  if (is_anothers) {
    judge = Judge(load_matrix(world.root, world.reporter), {*other}, {});
  }
  ExplainInput input{.matrix = judge.value().matrix(),
                     .machine = judge->machines().front(),
                     .is_offered = judge->is_offered()};
  // What is installed here says nothing of a log that somebody else has sent.
  if (!is_anothers) {
    unless_failing([&] { add_own_installs(input, select(world), machine.empty(), *judge, world); },
                   warn);
  }
  std::vector<Explanation> explanations = explain_reading(reading, input);
  if (is_anothers && !explanations.empty()) {
    world.reporter.note("note: this answer is for the machine that the log describes" +
                        summary_of(*other));
  }
  return explanations;
}

std::vector<Explanation> explain_errors(std::string_view errors, const Selection& selection,
                                        const Judge& judge, const World& world) {
  ExplainInput input{.matrix = judge.matrix(), .machine = judge.machines().front()};
  add_own_installs(input, selection, true, judge, world);
  // The caller knows better than a guess what has failed.
  return filtered(explain_reading(scan_log(errors), input), std::not_fn(&Explanation::is_a_guess));
}

}  // namespace cudaenv
