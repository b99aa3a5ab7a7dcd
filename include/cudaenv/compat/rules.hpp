#pragma once

#include "cudaenv/compat/finding.hpp"
#include "cudaenv/compat/matrix.hpp"
#include "cudaenv/machine/machine.hpp"
#include "cudaenv/machine/python_environment.hpp"
#include "cudaenv/model/code_target.hpp"

namespace cudaenv {

/// NVIDIA's forward-compatible user-space driver.
struct ForwardDriver {
  Version cuda;
  Version driver{};  ///< Known once it is installed.
};

struct OtherLibrary {
  const Package* package;
  Version version;
  bool is_at_hand;
};

/// What is being judged. An empty version of a library stands for its newest.
struct Subject {
  Version cuda;  ///< Empty where the toolkit is not cudaenv's to judge.
  std::optional<Version> cudnn{};
  bool cudnn_is_at_hand = false;  ///< A build for this toolkit is installed, so there is one.
  std::optional<ForwardDriver> forward{};
  std::optional<Framework> framework{};
  bool has_compiler = true;
  CompilerLimits limits{};  ///< From the installed toolkit's header.
  std::optional<Version>
      gcc{};               ///< One of cudaenv's that is selected, or is about to be installed.
  bool is_managed = true;  ///< The toolkit is cudaenv's, and gets its cures.
  std::vector<OtherLibrary> libraries{};  ///< All but cuDNN.
};

/// Whether the user's source may have a release of a package. Only hints ask, as it can take a
/// while.
using IsOffered = std::function<bool(const std::string& package, const Version& release)>;

/// All that a rule may look at. A rule is a pure function from this to findings.
struct Case {
  const Subject& subject;
  const Machine& machine;
  const Matrix& matrix;
  const IsOffered* is_offered = nullptr;

  bool can_install(const std::string& package, const Version& release) const {
    return is_offered == nullptr || !*is_offered || (*is_offered)(package, release);
  }
  bool builds_with_gcc() const {
    return subject.has_compiler && machine.os != System::windows && machine.os != System::macos;
  }
};

Findings judge_driver(const Case& given);
Findings judge_forward_driver(const Case& given);
Findings judge_gpus(const Case& given);
Findings judge_cudnn(const Case& given);
Findings judge_other_libraries(const Case& given);
Findings judge_compilers(const Case& given);
Findings judge_visual_studio(const Case& given);
Findings judge_clashes(const Case& given);
Findings judge_framework(const Case& given);

/// The findings of every rule.
Findings apply_rules(const Case& given);

/// The same, and where a toolkit is incompatible, a hint that names the newest that would work.
Findings judge(const Case& given);

// What one rule knows and others need.

/// The newest series that the driver implements in full: the "CUDA Version" of nvidia-smi.
std::optional<Version> driver_ceiling(const Machine& machine, const Matrix& matrix);

/// The row for a Jetson whose JetPack can be told.
const Jetpack* jetpack_of(const Machine& machine, const Matrix& matrix);
Finding judge_jetson(const Case& given);

/// The gcc that nvcc would be given.
std::optional<Version> gcc_for_nvcc(const Case& given);

/// What is wrong with the driver, or not known of it, whatever the toolkit.
Findings driver_troubles(const Machine& machine);
/// The forward-compatible driver's version, if one is selected and this machine can use it.
std::optional<Version> forward_driver_in_effect(const Case& given);

/// The matrix's row for the subject's cuDNN and toolkit.
const CudnnBuild* cudnn_build_of(const Subject& subject, const Matrix& matrix);

/// The newest target of the toolkit whose machine code runs on a GPU.
std::optional<Version> native_target(const Version& capability, const Version& cuda,
                                     const Matrix& matrix);

}  // namespace cudaenv
