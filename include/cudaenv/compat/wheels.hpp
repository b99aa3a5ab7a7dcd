#pragma once

#include "cudaenv/compat/rules.hpp"

namespace cudaenv {

/// One build of one release of a framework.
struct Wheel {
  const FrameworkBuild* build;
  Version version;
  Range cuda;  ///< The toolkits that it works with.
  bool brings_cuda = false;
  Strings companions{};  ///< As in the framework that was asked for.

  std::string title() const { return build->name + " " + version.str(); }
  /// The CUDA that it was built with, as far as that is known.
  Version own_cuda() const { return build->tested_cuda.empty() ? cuda.from : build->tested_cuda; }
  /// "cu126", as PyTorch names its builds.
  std::string backend() const { return "cu" + replace_all(own_cuda().str(), ".", ""); }
  /// The same CUDA, with a bare major taken as its first series.
  Version own_series() const;
  /// "CUDA 11.1 to 11.x with cuDNN 8.6 to 8.x".
  std::string needs() const;
  /// The requirement that means this wheel and no other.
  Framework as_framework() const;
};

/// Whether a release has the version that is named, and meets the bounds.
bool admits_release(const Framework& framework, const Version& release);

/// The version that is named, or else the newest that meets the bounds. Empty if none is known.
Version release_of(const Framework& framework, const Matrix& matrix);

/// What the user gets: the wheel that is named, else pip's default, else each that there is.
std::vector<Wheel> wheels_of(const Framework& framework, const Matrix& matrix);

/// The wheels that pip can be told to install, of this release first, then of the nearest others.
std::vector<Wheel> other_wheels(const Framework& framework, const Matrix& matrix);
/// The command that installs `wheel`, quoted for a hint. Where it has variants, it is the one for
/// `toolkit`.
std::string pip_advice(const Wheel& wheel, const Matrix& matrix, const Version& toolkit = {});

/// Those that the requirement admits and that run on all the machines, the best first: of the
/// newest such release, pip's default and then the newest CUDA.
std::vector<Wheel> wheels_that_run(const Framework& framework, const std::vector<Machine>& machines,
                                   const Matrix& matrix);

/// What keeps a wheel from running on the machine, whatever the toolkit.
std::optional<Finding> obstacle_to(const Wheel& wheel, const Case& given);

}  // namespace cudaenv
