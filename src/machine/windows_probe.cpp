#include "cudaenv/base/os/process.hpp"
#include "cudaenv/machine/probe.hpp"

namespace cudaenv {
namespace {

/// Those with a C++ compiler, the newest first.
Strings visual_studios(const Variables& variables) {
  const Path vswhere = windows_folder("ProgramFiles(x86)", "Program Files (x86)", variables) /
                       "Microsoft Visual Studio/Installer/vswhere.exe";
  const Command question{
      {vswhere, "-products", "*", "-requires", "Microsoft.VisualStudio.Component.VC.Tools.x86.x64",
       "-property", "installationPath", "-sort", "-utf8"},
      variables,
      std::chrono::seconds(10)};
  return is_file(vswhere)
             ? split(trim(unless_failing([&] { return run_process(question).output; })), '\n')
             : Strings();
}

}  // namespace

std::optional<Path> find_nvml_dll(const Variables& variables) {
  for (const Path& folder :
       {windows_folder("SystemRoot", "Windows", variables) / "System32",
        windows_folder("ProgramW6432", "Program Files", variables) / "NVIDIA Corporation/NVSMI"}) {
    if (is_file(folder / "nvml.dll")) {
      return folder / "nvml.dll";
    }
  }
  return std::nullopt;
}

void add_visual_studio(Machine& machine, const Variables& variables) {
  machine.msvc = Version::parse(value_of(variables, "VCToolsVersion"));
  for (const Path studio : visual_studios(variables)) {
    if (!machine.msvc) {
      machine.msvc = Version::parse(
          trim(read_or_empty(studio / "VC/Auxiliary/Build/Microsoft.VCToolsVersion.default.txt")));
    }
    for (const std::string& name : list_directory(studio / "VC/Tools/MSVC")) {
      if (const auto toolset = Version::parse(name); toolset && toolset != machine.msvc) {
        add_unique(machine.other_msvcs, *toolset);
      }
    }
  }
  machine.lacks_msvc =
      !machine.msvc && machine.other_msvcs.empty() && !find_program("cl", variables);
}

}  // namespace cudaenv
