#pragma once

#include "cudaenv/front/journal.hpp"
#include "cudaenv/manage/run/run.hpp"

namespace cudaenv {

/// A command that has ended, and what the fronts have seen of it.
struct RunOutcome {
  const RunRequest& request;
  const Workload& workload;
  const Selection& selection;
  Path view;  ///< Empty where no front stood in its way.
  Events events;
};

/// One note for each kind of change.
void report_changes(const RunOutcome& outcome, const World& world);
/// What `explain` says of the calls that have failed, and the command to try next.
void explain_failure(const RunOutcome& outcome, const LazyJudge& judge, const World& world);

}  // namespace cudaenv
