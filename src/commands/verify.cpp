#include "cudaenv/base/os/shared_library.hpp"
#include "cudaenv/commands/commands.hpp"
#include "cudaenv/manage/report/doctor.hpp"

namespace cudaenv::commands {

void verify(Context& context) {
  const BuildContext place = prepare_build(context);
  const Steps steps = verify_selection(place, context);
  std::vector<Json> entries;
  std::vector<Strings> rows;
  for (const Step& step : steps) {
    entries.push_back(
        Json::object({{"name", step.name}, {"status", step.status}, {"detail", step.detail}}));
    Strings lead{step.status, step.name};
    for (const std::string& line : split(step.detail.empty() ? " " : step.detail, '\n')) {
      rows.push_back({lead[0], lead[1], line});
      lead = {"", ""};
    }
  }
  const bool passed = !contains(steps, k_failed, &Step::status);
  context.show({{"passed", passed}, {"steps", entries}}, tabulate(rows));
  if (!passed) {
    throw Error(k_build_failed, "{} did not pass verification", place.toolkit.title())
        .with_hint("run `cudaenv doctor` to look for the cause");
  }
}

void load_library(const std::string& library, Context& /*context*/) {
  const SharedLibrary loaded(library, true);
}

}  // namespace cudaenv::commands
