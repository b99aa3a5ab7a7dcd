#include "cudaenv/diagnose/checks.hpp"

#include "cudaenv/select/system_toolkit.hpp"
#include "cudaenv/store/file_versions.hpp"

namespace cudaenv {

DoctorInput DoctorInput::examine(const Situation& situation, const Selection& selection,
                                 const Machine& machine) {
  const Choice& toolkit = selection.toolkit;
  const Path root = toolkit.install   ? toolkit.install->prefix
                    : toolkit.problem ? Path()
                                      : system_toolkit(situation.variables).value_or(Path());
  return {situation, selection, machine, Loader(situation.variables), root};
}

Findings describe_damage(const Install& install, const Strings& faults) {
  if (faults.empty()) {
    return {};
  }
  const std::string summary =
      faults.front() + (faults.size() > 1 ? fmt::format(", and {} more", faults.size() - 1) : "");
  if (install.name.origin().is_adopted) {
    return {{"install-dangling", Verdict::limited,
             fmt::format("the files that {} is linked to have moved or changed: {}",
                         install.title(), summary),
             fmt::format("run `cudaenv link` again, or `cudaenv uninstall {} --force`",
                         install.spec())}};
  }
  return {{"install-damaged", Verdict::limited,
           fmt::format("{} is damaged: {}", install.title(), summary),
           fmt::format("run `cudaenv install {} --force`", install.spec())}};
}

std::string describe_toolkit(const Path& root) {
  const auto version = header_version(root / "include");
  return version ? fmt::format("CUDA {} in {}", version->str(), root.string()) : root.string();
}

bool lies_in(const Path& path, const Path& folder) {
  const auto is_below = [](const Path& inner, const Path& outer) {
    return !outer.empty() &&
           ((inner / "").lexically_normal().string()).starts_with((outer / "").string());
  };
  // A view of a toolkit stands for it.
  for (Path above = path; above.has_filename(); above = above.parent_path()) {
    if (is_file(above / ".cudaenv/view") &&
        real_path(above / "include/cuda.h") == real_path(folder / "include/cuda.h")) {
      return true;
    }
  }
  return is_below(path, folder) || is_below(real_path(path), real_path(folder));
}

}  // namespace cudaenv
