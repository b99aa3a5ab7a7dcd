#include "cudaenv/commands/commands.hpp"
#include "cudaenv/diagnose/driver_report.hpp"

namespace cudaenv::commands {

void driver(const MachineOptions& options, Context& context) {
  const Judge judge = make_judge(context, options);
  if (judge.machines().size() > 1) {
    throw Error(k_usage, "`cudaenv driver` describes one machine at a time")
        .with_hint("run it once for each file");
  }
  const Machine& machine = judge.machines().front();
  const DriverReport report = report_on_driver(machine, judge.matrix(), context.variables);
  std::vector<Json> gpus;
  for (const Gpu& gpu : machine.gpus) {
    gpus.push_back(Json::object({{"name", gpu.name},
                                 {"compute_capability", gpu.capability},
                                 {"last_branch", report.last_branches[gpus.size()]}}));
  }
  const auto offers = collect(report.offers, [](const DriverReport::Offer& offer) {
    return Json::object({{"package", offer.package},
                         {"driver", offer.driver},
                         {"cuda", offer.cuda},
                         {"drops", offer.drops},
                         {"command", offer.command}});
  });
  Json::Fields fields{{"driver", machine.driver},
                      {"cuda", report.cuda},
                      {"cuda_with_limits", report.cuda_with_limits},
                      {"gpus", gpus},
                      {"offers", offers}};
  if (const DriverRow* next = report.next) {
    fields.emplace_back(
        "next", Json::object({{"cuda", next->cuda.series()}, {"driver", next->paired.on_linux}}));
  }
  context.show(fields, join(report.sentences, "\n"));
}

}  // namespace cudaenv::commands
