#pragma once

#include "cudaenv/binary/loader.hpp"
#include "cudaenv/compat/rules.hpp"
#include "cudaenv/select/selection.hpp"
#include "cudaenv/store/python.hpp"

namespace cudaenv {

/// The real environment, as `doctor` finds it.
struct DoctorInput {
  const Situation& situation;
  const Selection& selection;
  const Machine& machine;
  Loader loader;
  /// The selected toolkit; under `system`, the one on PATH. Empty if there is none.
  Path toolkit;

  static DoctorInput examine(const Situation& situation, const Selection& selection,
                             const Machine& machine);
};

/// The integration, PATH and the variables that name a toolkit.
Findings check_shell(const DoctorInput& input);
Findings check_loader(const DoctorInput& input);
/// In its place on Windows.
Findings check_windows(const DoctorInput& input);
Findings check_torch(const Situation& situation, const Path& toolkit);
Findings check_python(const DoctorInput& input);
/// Files in which build tools remember a toolkit.
Findings check_build_files(const DoctorInput& input);

/// Whether another nvcc comes before the selected one.
Findings check_path(const Selection& selection, const Variables& variables);

/// Libraries on LD_LIBRARY_PATH that would be loaded in place of a wheel's own.
Findings check_wheel_shadowing(const Situation& situation);
/// For any Python. A library in one of the `excused` folders is no finding.
Findings check_wheel_shadowing(const std::optional<Python>& python, const Variables& variables,
                               const std::vector<Path>& excused = {});

/// `faults` are those that the check of the install's files has found.
Findings describe_damage(const Install& install, const Strings& faults);

/// "CUDA 12.4 in /usr/local/cuda", or the path alone if it holds no toolkit.
std::string describe_toolkit(const Path& root);

/// Whether `path` is `folder` or lies below it, by its name or through links.
bool lies_in(const Path& path, const Path& folder);

}  // namespace cudaenv
