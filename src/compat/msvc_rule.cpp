#include "cudaenv/compat/rules.hpp"

namespace cudaenv {
namespace {

bool admits(const MsvcRow& row, const Version& toolset) {
  return toolset >= row.oldest && is_admitted(toolset, row.newest);
}

std::string how_to_get_one(const MsvcRow& row, const Machine& machine) {
  const auto fitting = filtered(machine.other_msvcs, [&](auto& each) { return admits(row, each); });
  if (fitting.empty()) {
    return fmt::format(
        "in the Visual Studio Installer, add the MSVC x64 build tools {} or older; the Build Tools "
        "have them too",
        row.newest.str());
  }
  return fmt::format(
      "{0} is installed too: start with `vcvars64.bat -vcvars_ver={0}`, or give CMake `-T "
      "version={0}`",
      std::ranges::max(fitting).series().str());
}

}  // namespace

Findings judge_visual_studio(const Case& given) {
  const Machine& machine = given.machine;
  const Version cuda = given.subject.cuda.series();
  const auto rows =
      filtered(given.matrix.msvc, [&](const MsvcRow& each) { return each.cuda <= cuda; });
  if (!given.subject.has_compiler || (!machine.msvc && !machine.lacks_msvc)) {
    return {};
  }
  if (!machine.msvc) {
    return {{"msvc-missing", Verdict::limited,
             fmt::format("nvcc {} needs Visual Studio's C++ compiler, and there is none; programs "
                         "that are already built still run",
                         cuda.str()),
             "install Visual Studio or its Build Tools, with \"Desktop development with C++\""}};
  }
  const std::string toolset = machine.msvc->series().str();
  // A later toolkit than the table's may take a later toolset.
  if (rows.empty() ||
      (cuda > given.matrix.msvc.back().cuda && !is_admitted(*machine.msvc, rows.back().newest))) {
    return {{"msvc-unknown", Verdict::unknown,
             fmt::format("cudaenv does not know whether nvcc {} supports MSVC {}", cuda.str(),
                         toolset)}};
  }
  const MsvcRow& row = rows.back();
  if (admits(row, *machine.msvc)) {
    return {{"msvc-ok", Verdict::ok, fmt::format("nvcc {} supports MSVC {}", cuda.str(), toolset)}};
  }
  const bool is_too_old = *machine.msvc < row.oldest;
  return {{is_too_old ? "msvc-too-old" : "msvc-too-new", Verdict::limited,
           fmt::format("nvcc {} {} MSVC {} or {}, and Visual Studio's is {}; programs that are "
                       "already built still run",
                       cuda.str(), row.confirmed ? "needs" : "probably needs",
                       (is_too_old ? row.oldest : row.newest).str(), is_too_old ? "newer" : "older",
                       toolset),
           how_to_get_one(row, machine)}};
}

}  // namespace cudaenv
