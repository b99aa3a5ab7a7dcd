#include <fmt/core.h>

#include <algorithm>

#include "cudaenv/compat/rules.hpp"

namespace cudaenv {
namespace {

/// A bare branch stands for its newest build.
bool reaches(const Version& driver, const Version& needed) {
  return driver >= needed || needed.starts_with(driver);
}

/// The drivers that one release needs, in the machine's numbering.
struct Needs {
  Version floor;     ///< Below it nothing runs.
  Version complete;  ///< From it on there is no limit.
  bool minor_compatible = false;
};

Version for_machine(const DriverLevel& level, const Machine& machine) {
  const bool windows = machine.os == System::windows || machine.os == System::wsl;
  return windows ? level.on_windows.value_or(level.on_linux.first(1)) : level.on_linux;
}

std::optional<Needs> needs_of(const Case& given) {
  const Version& cuda = given.subject.cuda;
  const auto& rows = given.matrix.drivers;
  const auto first = std::ranges::find(rows, cuda.series(),
                                       [](const DriverRow& row) { return row.cuda.series(); });
  if (first == rows.end()) {
    return std::nullopt;
  }
  // A driver that implements a series implements its updates, whose PTX is the same.
  const Version oldest = for_machine(first->paired, given.machine);
  const auto floor =
      std::ranges::find(given.matrix.driver_floors, cuda.first(1), &DriverFloor::major);
  if (floor != given.matrix.driver_floors.end()) {
    return Needs{std::min(oldest, for_machine(floor->floor, given.machine)), oldest, true};
  }
  Needs needs{first->confirmed ? std::min(oldest, first->seen_on.value_or(oldest)) : Version(),
              oldest};
  for (auto row = first; row != rows.end() && row->cuda <= cuda; ++row) {
    needs.complete = for_machine(row->paired, given.machine);
  }
  return needs;
}

Finding judge_version(const Version& driver, const Needs& needs, const Case& given) {
  const std::string& cuda = given.subject.cuda.str();
  if (reaches(driver, needs.complete)) {
    return {"driver-ok", Verdict::ok, fmt::format("driver {} runs CUDA {}", driver.str(), cuda)};
  }
  if (!reaches(driver, needs.floor)) {
    // That Windows' numbers hold under WSL is inferred, so it may not be the reason to refuse.
    const bool certain =
        given.machine.os != System::wsl || driver.part(0) < needs.floor.part(0) - 2;
    return {"driver-too-old", certain ? Verdict::incompatible : Verdict::limited,
            fmt::format("CUDA {} needs driver {} or newer, and the driver is {}", cuda,
                        needs.floor.str(), driver.str()),
            fmt::format("driver {} or newer runs it without limits", needs.complete.str())};
  }
  if (needs.minor_compatible) {
    return {"driver-minor-compatible", Verdict::limited,
            fmt::format("driver {} runs CUDA {} through minor-version compatibility only: it "
                        "cannot JIT-compile this toolkit's PTX (error 222)",
                        driver.str(), cuda),
            fmt::format("build machine code for your GPU with -arch=sm_XY, or update to driver {}",
                        needs.complete.str())};
  }
  return {"driver-below-documented", Verdict::limited,
          fmt::format("NVIDIA asks for driver {} with CUDA {}; driver {} should still run it",
                      needs.complete.str(), cuda, driver.str()),
          "update the driver if a program stops with error 35"};
}

}  // namespace

Findings judge_driver(const Case& given) {
  const std::string& cuda = given.subject.cuda.str();
  const auto needs = needs_of(given);
  if (!needs) {
    return {{"toolkit-unknown", Verdict::unknown,
             fmt::format("this cudaenv does not know which driver CUDA {} needs", cuda),
             "see NVIDIA's release notes, or upgrade cudaenv"}};
  }
  if (given.machine.jetson) {
    return {{"driver-jetson", Verdict::unknown,
             "on Jetson the driver comes with JetPack, and the desktop tables do not apply",
             "NVIDIA's JetPack notes say which toolkits it runs"}};
  }
  if (!given.machine.driver) {
    return {
        {"driver-missing", Verdict::unknown,
         fmt::format("no NVIDIA driver was found; compiling needs none, and running CUDA {} "
                     "needs driver {} or newer",
                     cuda, needs->floor.str()),
         "to judge another machine, give `cudaenv check --driver VERSION` or set CUDAENV_MACHINE"}};
  }
  return {judge_version(*given.machine.driver, *needs, given)};
}

}  // namespace cudaenv
