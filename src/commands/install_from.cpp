#include "cudaenv/catalog/known_plans.hpp"
#include "cudaenv/commands/installing.hpp"
#include "cudaenv/install/slot.hpp"

namespace cudaenv::commands {
namespace {

std::vector<LocalPlan> plan_files(const InstallOptions& options, const Path& scratch,
                                  FileHashes& hashes, const Context& context) {
  const LocalOptions said{parse_specs(options.specs), cuda_from(options), choice_from(options),
                          options.force};
  const KnownReleases known = KnownReleases::load(context.root);
  const LocalSetting setting{said, known, context.root, detect_platform(context.variables)};
  Plan sieving;
  sieving.choice = said.choice;
  sieving.components = choose_runfile_components(said.choice, true, "a runfile");
  const std::vector<Piece> pieces =
      unpack_local_files({options.from.begin(), options.from.end()}, sieving, scratch,
                         setting.platform, hashes, context.console);
  std::vector<LocalPlan> plans = plan_local_libraries(pieces, setting);
  if (auto toolkit = plan_local_toolkit(pieces, setting)) {
    plans.insert(plans.begin(), std::move(*toolkit));
  }
  return plans;
}

}  // namespace

void install_from_files(const InstallOptions& options, const Context& context) {
  const Workbench bench(context.root, context.console);
  const Judge judge(context);
  std::vector<Json> entries;
  FileHashes hashes;
  for (const LocalPlan& local : plan_files(options, bench.path(), hashes, context)) {
    const Plan& plan = local.plan;
    entries.push_back(plan_to_json(plan, plan.archives, context.root));
    mention_verdict({plan}, judge, context);
    if (!options.dry_run) {
      install_and_report(
          plan,
          [&](const Installer& installer) {
            return installer.publish(local, options.force, hashes);
          },
          context);
    } else if (!options.json) {
      context.console.print(fmt::format("{} from {}", plan.title(), plan.archives.front().url));
    }
  }
  if (options.json) {
    context.console.print(Json::object({{"installs", Json::array(entries)}}).str());
  }
}

}  // namespace cudaenv::commands
