#include "cudaenv/commands/judging.hpp"
#include "cudaenv/machine/driver_offers.hpp"
#include "cudaenv/machine/gpu_names.hpp"

namespace cudaenv::commands {
namespace {

/// The report as sentences and as JSON, built side by side.
struct Report {
  Strings lines;
  Json::Fields fields;
};

/// The newest series that a driver runs at all, minor-version compatibility included.
std::optional<Version> newest_that_runs(const Machine& machine, const Matrix& matrix) {
  for (const Version& series : machine.driver ? matrix.series() : std::vector<Version>()) {
    const Findings findings = judge_driver({{series}, machine, matrix});
    if (findings.back().verdict != Verdict::unknown && findings.back().code != "driver-too-old") {
      return series;
    }
  }
  return std::nullopt;
}

std::string what_it_serves(const Machine& machine, const Matrix& matrix) {
  const auto ceiling = driver_ceiling(machine, matrix);
  const auto newest = newest_that_runs(machine, matrix);
  if (!ceiling) {
    return "no toolkit that cudaenv knows";
  }
  return "CUDA up to " + ceiling->str() +
         (newest > ceiling ? fmt::format(", and up to {} with limits", newest->str()) : "");
}

void add_loaded_driver(Report& report, const Machine& machine, const Matrix& matrix) {
  report.fields = {{"driver", machine.driver},
                   {"cuda", driver_ceiling(machine, matrix)},
                   {"cuda_with_limits", newest_that_runs(machine, matrix)}};
  if (machine.driver) {
    report.lines.push_back(fmt::format("Driver {} serves {}.", machine.driver->str(),
                                       what_it_serves(machine, matrix)));
    report.lines.emplace_back(
        "The \"CUDA Version\" of nvidia-smi is that limit of the driver's, whichever toolkit is "
        "selected.");
  }
  for (const Finding& finding : judge_driver({{matrix.series().front()}, machine, matrix})) {
    if (finding.verdict == Verdict::unknown || finding.code == "driver-mismatch" ||
        finding.code == "driver-stub") {
      std::string cause = finding.message.substr(0, finding.message.find(';'));
      report.lines.push_back(uppercase(cause.substr(0, 1)) + cause.substr(1) +
                             (machine.driver ? ": " + finding.hint : "") + ".");
    }
  }
}

void add_gpus(Report& report, const Machine& machine, const Matrix& matrix) {
  std::vector<Json> entries;
  for (const Gpu& gpu : machine.gpus) {
    const Generation* generation = gpu.capability ? matrix.generation_of(*gpu.capability) : nullptr;
    add_unique(report.lines,
               gpu.title() + (generation != nullptr ? ": its last driver branch is " +
                                                          generation->last_branch.str() + "."
                              : gpu.capability      ? ": the newest drivers still drive it."
                                                    : ": cudaenv does not know it."));
    entries.push_back(Json::object(
        {{"name", gpu.name},
         {"compute_capability", gpu.capability},
         {"last_branch", generation != nullptr ? generation->last_branch : Version()}}));
  }
  report.fields.emplace_back("gpus", Json::array(entries));
}

Strings gpus_dropped_by(const Version& driver, const Machine& machine, const Matrix& matrix) {
  Strings names;
  for (const Gpu& gpu : machine.gpus) {
    const Generation* generation = gpu.capability ? matrix.generation_of(*gpu.capability) : nullptr;
    if (generation != nullptr && driver >= generation->dropped_in) {
      add_unique(names, gpu.title());
    }
  }
  return names;
}

/// Returns the newest series that the loaded driver or any offered one serves.
Version add_offers(Report& report, const Machine& machine, const Matrix& matrix,
                   const Context& context) {
  Version best = driver_ceiling(machine, matrix).value_or(Version());
  const bool from_elsewhere =
      machine.jetson || machine.os.value_or(System::gnu_linux) != System::gnu_linux;
  std::vector<Strings> rows;
  std::vector<Json> entries;
  for (const DriverOffer& offer :
       from_elsewhere ? std::vector<DriverOffer>() : offered_drivers(context.variables)) {
    const Machine upgraded{.driver = offer.driver};
    const Strings dropped = gpus_dropped_by(offer.driver, machine, matrix);
    best = dropped.empty() ? std::max(best, driver_ceiling(upgraded, matrix).value_or(Version()))
                           : best;
    rows.push_back({offer.driver.str(), what_it_serves(upgraded, matrix),
                    dropped.empty() ? offer.command : "drops " + enumerate(dropped)});
    entries.push_back(Json::object({{"package", offer.package},
                                    {"driver", offer.driver},
                                    {"cuda", driver_ceiling(upgraded, matrix)},
                                    {"drops", Json::array(dropped)},
                                    {"command", offer.command}}));
  }
  report.fields.emplace_back("offers", Json::array(entries));
  if (from_elsewhere) {
    report.lines.emplace_back(
        machine.jetson
            ? "Its driver comes with JetPack."
            : "Update the driver in the host system, and never install one for Linux there.");
  } else {
    report.lines.push_back(rows.empty() ? "\nThis system's package lists offer no NVIDIA driver."
                                        : "\nThis system offers:\n" + table(rows, "  "));
  }
  return best;
}

void add_next_step(Report& report, const Version& served, const Machine& machine,
                   const Matrix& matrix) {
  const auto next = std::ranges::find_if(
      matrix.drivers, [&](const DriverRow& row) { return row.cuda.series() > served; });
  if (served.empty() || next == matrix.drivers.end() ||
      machine.os.value_or(System::gnu_linux) != System::gnu_linux) {
    return;
  }
  report.lines.push_back(fmt::format("CUDA {} needs driver {} to run without limits.",
                                     next->cuda.series().str(), next->paired.on_linux.str()));
  report.fields.emplace_back(
      "next", Json::object({{"cuda", next->cuda.series()}, {"driver", next->paired.on_linux}}));
  if (!machine.gpus.empty() && std::ranges::all_of(machine.gpus, [](const Gpu& gpu) {
        return is_data_centre_gpu(gpu) == true;
      })) {
    report.lines.emplace_back(
        "On these GPUs `cudaenv install cuda-compat` runs newer toolkits with no new driver and no "
        "root.");
  }
}

}  // namespace

void driver(const DriverOptions& options, Context& context) {
  const Judge judge(context, options.machine);
  if (judge.machines().size() > 1) {
    throw Error("driver describes one machine at a time")
        .with_hint("run it once for each file")
        .as(Failure::usage);
  }
  const Machine& machine = judge.machines().front();
  Report report;
  add_loaded_driver(report, machine, judge.matrix());
  add_gpus(report, machine, judge.matrix());
  add_next_step(report, add_offers(report, machine, judge.matrix(), context), machine,
                judge.matrix());
  context.console.print(options.json ? Json::object(report.fields).str()
                                     : join(report.lines, "\n"));
}

}  // namespace cudaenv::commands
