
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
  Version seen_on;   ///< From it on the series is known to be implemented, whatever NVIDIA asks.
  bool minor_compatible = false;
};

Version for_machine(const DriverLevel& level, const Machine& machine) {
  if (machine.os != System::windows && machine.os != System::wsl) {
    return level.on_linux;
  }
  return level.on_windows.empty() ? level.on_linux.first(1) : level.on_windows;
}

std::optional<Needs> needs_of(const Version& cuda, const Machine& machine, const Matrix& matrix) {
  const auto& rows = matrix.drivers;
  const auto first = std::ranges::find(rows, cuda.series(),
                                       [](const DriverRow& row) { return row.cuda.series(); });
  if (first == rows.end()) {
    return std::nullopt;
  }
  // A driver that implements a series implements its updates, whose PTX is the same.
  const Version oldest = for_machine(first->paired, machine);
  const Version seen_on = first->seen_on.empty() ? oldest : first->seen_on;
  if (const auto* floor = find_by(matrix.driver_floors, cuda.first(1), &DriverFloor::major)) {
    return Needs{std::min(oldest, for_machine(floor->floor, machine)), oldest, seen_on, true};
  }
  Needs needs{first->confirmed ? oldest : Version(), oldest, seen_on};
  for (auto row = first; row != rows.end() && row->cuda <= cuda; ++row) {
    needs.complete = for_machine(row->paired, machine);
  }
  return needs;
}

std::string arch_remedy(const Case& given) {
  for (const Gpu& gpu : given.machine.gpus) {
    if (const auto target = gpu.capability
                                ? native_target(*gpu.capability, given.subject.cuda, given.matrix)
                                : std::nullopt) {
      return fmt::format("-arch=sm_{} (`cudaenv arch` prints the flags)", target_number(*target));
    }
  }
  return "-arch=sm_XY";
}

/// Under WSL the driver's own word on the CUDA it implements counts; that Windows' numbers hold
/// there is inferred.
Finding too_old(const Version& driver, const Needs& needs, const Case& given) {
  const Version& cuda = given.subject.cuda;
  const auto ceiling = driver_ceiling(given.machine, given.matrix);
  const bool certain =
      given.machine.os != System::wsl || (ceiling && ceiling->part(0) < cuda.part(0));
  return {
      "driver-too-old", certain ? Verdict::incompatible : Verdict::limited,
      fmt::format("CUDA {} needs driver {} or newer, and the driver is {}", cuda.str(),
                  needs.floor.str(), driver.str()),
      fmt::format("{} {} or newer runs it without limits; `cudaenv driver` shows how to get one",
                  given.machine.os == System::wsl ? "the Windows driver" : "driver",
                  needs.complete.str())};
}

/// Whether the driver is known to implement the toolkit's series, or one that it is compatible
/// with.
bool is_known_to_run(const Version& driver, const Needs& needs, const Case& given) {
  const Version scope = given.subject.cuda.first(needs.minor_compatible ? 1 : 2);
  return std::ranges::any_of(given.matrix.drivers, [&](const DriverRow& row) {
    return row.cuda.starts_with(scope) &&
           ((!row.seen_on.empty() && driver >= row.seen_on) ||
            (!row.special_build.empty() && driver.starts_with(row.special_build)));
  });
}

Finding minor_compatible(const std::string& driver, const Needs& needs, const Case& given) {
  return {"driver-minor-compatible", Verdict::limited,
          fmt::format("{} runs CUDA {} through minor-version compatibility only: it cannot "
                      "JIT-compile this toolkit's PTX (error 222)",
                      driver, given.subject.cuda.str()),
          fmt::format("build machine code for the GPU with {}, or update to driver {}",
                      arch_remedy(given), needs.complete.str())};
}

Finding judge_version(const Version& driver, const Needs& needs, const Case& given) {
  const std::string& cuda = given.subject.cuda.str();
  if (reaches(driver, needs.complete) || given.machine.driver_cuda >= given.subject.cuda.series()) {
    return {"driver-ok", Verdict::ok, fmt::format("driver {} runs CUDA {}", driver.str(), cuda)};
  }
  if (!reaches(driver, needs.floor) && !is_known_to_run(driver, needs, given)) {
    return too_old(driver, needs, given);
  }
  if (needs.minor_compatible && driver < needs.seen_on) {
    return minor_compatible("driver " + driver.str(), needs, given);
  }
  return {"driver-below-documented", Verdict::limited,
          fmt::format("NVIDIA asks for driver {} with CUDA {}; driver {} should still run it",
                      needs.complete.str(), cuda, driver.str()),
          "update the driver if a program stops with error 35"};
}

/// deviceQuery gives only the CUDA that the driver implements.
Finding judge_ceiling(const Version& ceiling, const Needs& needs, const Case& given) {
  const Version& cuda = given.subject.cuda;
  const std::string driver = "a driver for CUDA " + ceiling.str();
  if (ceiling >= cuda.series()) {
    return {"driver-ok", Verdict::ok, fmt::format("{} runs CUDA {}", driver, cuda.str())};
  }
  if (needs.minor_compatible && ceiling.part(0) == cuda.part(0)) {
    return minor_compatible(driver, needs, given);
  }
  return {"driver-too-old", Verdict::incompatible,
          fmt::format("CUDA {} needs driver {} or newer, and this is {}", cuda.str(),
                      needs.floor.str(), driver),
          "update to driver " + needs.complete.str()};
}

Finding missing_driver(const Machine& machine) {
  if (machine.is_pasted && !machine.trouble) {
    return {"driver-missing", Verdict::unknown, "the text does not name the driver",
            "add it with `--driver VERSION`"};
  }
  switch (machine.trouble.value_or(Trouble::no_gpu)) {
    case Trouble::nouveau:
      return {"driver-nouveau", Verdict::unknown,
              "the GPU is run by nouveau, not by an NVIDIA driver",
              "`cudaenv driver` shows which one to install"};
    case Trouble::not_loaded:
      return {"driver-not-loaded", Verdict::unknown,
              "there is a GPU, but no NVIDIA driver is loaded",
              "if one is installed, reboot and check Secure Boot; else `cudaenv driver` shows "
              "which to install"};
    case Trouble::not_shared:
      return {"driver-not-shared", Verdict::unknown,
              "this container has no NVIDIA driver from its host",
              "start it with `--gpus all`, or `--nv` for Apptainer"};
    default:
      return {"driver-missing", Verdict::unknown, "no NVIDIA driver was found",
              "to check against a particular driver, run `cudaenv check --driver VERSION` or set "
              "CUDAENV_MACHINE"};
  }
}

Finding unknown_toolkit(const Version& cuda, const Matrix& matrix) {
  const std::vector<Version> all = matrix.series();
  const Version* before = find_first(all, [&](const Version& each) { return each < cuda; });
  if (cuda.part(0) >= 100) {
    return {"toolkit-unknown", Verdict::unknown,
            fmt::format("{} is not a version of CUDA", cuda.str()),
            "write a CUDA version like 12.4; a driver's version goes after `--driver`"};
  }
  if (before != nullptr && cuda < all.front()) {
    return {"toolkit-unknown", Verdict::unknown,
            fmt::format("there never was a toolkit {}: {} was followed by {}", cuda.series().str(),
                        before->str(), std::prev(before)->str()),
            fmt::format("a driver may report that number as the newest CUDA it supports; if so, "
                        "run `cudaenv check {}`",
                        before->str())};
  }
  return {
      "toolkit-unknown", Verdict::unknown,
      fmt::format("this version of cudaenv does not know which driver CUDA {} needs", cuda.str()),
      before != nullptr ? "see NVIDIA's release notes, or upgrade cudaenv"
                        : "it knows " + all.back().str() + " and later"};
}

/// No switch can mend these, so none is refused for them.
Findings library_trouble(const Machine& machine) {
  if (machine.trouble == Trouble::stub) {
    return {{"driver-stub", Verdict::limited,
             "libcuda.so.1 is a toolkit's stub, so programs stop with error 34",
             "take the stubs folder off LD_LIBRARY_PATH"}};
  }
  if (machine.trouble == Trouble::mismatch) {
    const auto text = [](const std::optional<Version>& version) {
      return version ? version->str() : "of another version";
    };
    return {
        {"driver-mismatch", Verdict::limited,
         fmt::format(
             "the loaded driver is {} and its libraries are {}, so programs stop with error 803",
             text(machine.driver), text(machine.driver_library)),
         "the driver was upgraded while it was running; reboot"}};
  }
  return {};
}

}  // namespace

std::optional<Version> driver_ceiling(const Machine& machine, const Matrix& matrix) {
  if (const Jetpack* jetpack = jetpack_of(machine, matrix)) {
    return jetpack->cuda;
  }
  if (machine.driver_cuda || !machine.driver || machine.jetson) {
    return machine.driver_cuda;
  }
  for (const Version& series : matrix.series()) {
    if (machine.driver->first(1) >= needs_of(series, machine, matrix).value().seen_on.first(1)) {
      return series;
    }
  }
  return std::nullopt;
}

Findings driver_troubles(const Machine& machine) {
  Findings findings = library_trouble(machine);
  if (machine.os != System::macos && !machine.jetson && !machine.driver &&
      !(machine.is_pasted && machine.driver_cuda)) {
    findings.push_back(missing_driver(machine));
  }
  return findings;
}

Findings judge_driver(const Case& given) {
  const Machine& machine = given.machine;
  const Version& cuda = given.subject.cuda;
  const auto needs = needs_of(cuda, machine, given.matrix);
  Findings findings = library_trouble(machine);
  if (!needs) {
    findings.push_back(unknown_toolkit(cuda, given.matrix));
  } else if (machine.os == System::macos && cuda.series() > Version("10.2")) {
    findings.push_back(
        {"os-unsupported", Verdict::incompatible, "CUDA 10.2 is the last toolkit for macOS"});
  } else if (machine.jetson) {
    findings.push_back(judge_jetson(given));
  } else if (machine.os == System::macos) {
    findings.push_back({"driver-not-judged", Verdict::unknown,
                        "drivers for macOS are not numbered like the others, and are not checked",
                        "their release notes say which toolkits they run"});
  } else if (!machine.driver && machine.driver_cuda && machine.is_pasted) {
    findings.push_back(judge_ceiling(*machine.driver_cuda, *needs, given));
  } else if (!machine.driver) {
    findings.emplace_back(missing_driver(machine)).message +=
        fmt::format("; compiling needs none, and running CUDA {} needs driver {} or newer",
                    cuda.str(), needs->floor.str());
  } else {
    findings.push_back(
        judge_version(forward_driver_in_effect(given).value_or(*machine.driver), *needs, given));
  }
  return findings;
}

}  // namespace cudaenv
