#include "cudaenv/diagnose/driver_report.hpp"

#include "cudaenv/machine/gpu_names.hpp"

namespace cudaenv {
namespace {

/// The newest series that a driver runs at all, minor-version compatibility included.
std::optional<Version> newest_that_runs(const Machine& machine, const Matrix& matrix) {
  for (const Version& series :
       machine.driver || machine.is_pasted ? matrix.series() : std::vector<Version>()) {
    const Finding finding = judge_driver({{series}, machine, matrix}).back();
    if (finding.verdict != Verdict::unknown && finding.code != "driver-too-old" &&
        finding.verdict != Verdict::incompatible) {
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

void add_loaded_driver(DriverReport& report, const Machine& machine, const Matrix& matrix) {
  if (const Jetpack* jetpack = jetpack_of(machine, matrix)) {
    report.sentences = {fmt::format("Its JetPack supports CUDA {}.", jetpack->cuda.str())};
  } else if (machine.driver && !machine.jetson) {
    report.sentences = {
        fmt::format("Driver {} supports {}.", machine.driver->str(),
                    what_it_serves(machine, matrix)),
        "The \"CUDA Version\" or \"CUDA UMD Version\" that nvidia-smi shows is the newest CUDA "
        "that the driver supports. It is not the version of the selected toolkit."};
  } else if (machine.is_pasted && machine.driver_cuda) {
    report.sentences = {fmt::format("The driver supports {}.", what_it_serves(machine, matrix))};
  }
  for (const Finding& trouble : driver_troubles(machine)) {
    report.sentences.push_back(uppercase(trouble.message.substr(0, 1)) + trouble.message.substr(1) +
                               (machine.driver ? ": " + trouble.hint : "") + ".");
  }
}

void add_gpus(DriverReport& report, const Machine& machine, const Matrix& matrix) {
  for (const Gpu& gpu : machine.gpus) {
    if (machine.jetson) {
      report.last_branches.emplace_back();
      continue;
    }
    const Generation* generation = gpu.capability ? matrix.generation_of(*gpu.capability) : nullptr;
    const Version& last = report.last_branches.emplace_back(
        generation != nullptr ? generation->last_branch : Version());
    add_unique(report.sentences,
               gpu.title() + (!last.empty()    ? ": its last driver branch is " + last.str() + "."
                              : gpu.capability ? ": the newest drivers still support it."
                                               : ": cudaenv does not know it."));
  }
}

Strings gpus_dropped_by(const Version& driver, const Machine& machine, const Matrix& matrix) {
  const auto is_dropped = [&](const Gpu& gpu) {
    const Generation* generation = gpu.capability ? matrix.generation_of(*gpu.capability) : nullptr;
    return generation != nullptr && driver >= generation->dropped_in;
  };
  return distinct(filtered(machine.gpus, is_dropped), &Gpu::title);
}

void add_offers(DriverReport& report, const Machine& machine, const Matrix& matrix,
                const Variables& variables) {
  std::vector<Strings> rows;
  for (const DriverOffer& offer : offered_drivers(variables)) {
    const Machine upgraded{.driver = offer.driver};
    const Strings drops = gpus_dropped_by(offer.driver, machine, matrix);
    report.offers.push_back({offer, driver_ceiling(upgraded, matrix), drops});
    rows.push_back({offer.driver.str(), what_it_serves(upgraded, matrix),
                    drops.empty() ? offer.command : "drops " + enumerate(drops)});
  }
  report.sentences.push_back(rows.empty() ? "\nThis system's package lists offer no NVIDIA driver."
                                          : "\nThis system offers:\n" + tabulate(rows, "  "));
}

void add_next_step(DriverReport& report, const Machine& machine, const Matrix& matrix) {
  std::optional<Version> served = report.cuda;
  for (const DriverReport::Offer& offer : report.offers) {
    served = offer.drops.empty() ? std::max(served, offer.cuda) : served;
  }
  report.next = find_first(
      matrix.drivers, [&](const DriverRow& row) { return served && row.cuda.series() > *served; });
  if (report.next == nullptr) {
    return;
  }
  report.sentences.push_back(fmt::format("CUDA {} needs driver {} to run without limits.",
                                         report.next->cuda.series().str(),
                                         report.next->paired.on_linux.str()));
  const auto is_eligible = [](const Gpu& gpu) { return is_data_centre_gpu(gpu) == true; };
  if (!machine.gpus.empty() && std::ranges::all_of(machine.gpus, is_eligible)) {
    report.sentences.emplace_back(
        "On these GPUs `cudaenv install cuda-compat` runs newer toolkits with no new driver and no "
        "sudo.");
  }
}

}  // namespace

DriverReport report_on_driver(const Machine& machine, const Matrix& matrix,
                              const Variables& variables) {
  DriverReport report{driver_ceiling(machine, matrix), newest_that_runs(machine, matrix)};
  add_loaded_driver(report, machine, matrix);
  add_gpus(report, machine, matrix);
  if (machine.os.value_or(System::gnu_linux) == System::gnu_linux && !machine.jetson) {
    // This system's packages say nothing of a stranger's.
    if (!machine.is_pasted) {
      add_offers(report, machine, matrix, variables);
    }
    add_next_step(report, machine, matrix);
  } else {
    report.sentences.emplace_back(
        machine.jetson ? "Its driver comes with JetPack."
        : machine.os == System::windows
            ? "NVIDIA's app, or its download page, has the newest driver."
            : "Update the driver in the host system. Do not install a Linux driver in this one.");
  }
  return report;
}

}  // namespace cudaenv
