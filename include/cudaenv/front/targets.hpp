#pragma once

#include "cudaenv/front/arguments.hpp"
#include "cudaenv/front/view.hpp"

namespace cudaenv {

/// What became of the targets of one call of nvcc's.
struct Retargeting {
  Strings asked{};    ///< "sm_35". Empty where the call names none.
  Strings dropped{};  ///< Those of them that the toolkit lacks, and for which the call would fail.
  bool has_added = false;  ///< It has got code for a GPU.

  bool has_changed() const { return has_added || !dropped.empty(); }
};

/// Drops the targets that the toolkit lacks, and adds code for each GPU that has none to run. It
/// leaves a call that fits as it is.
Retargeting retarget(Arguments& arguments, const TargetFacts& facts);

/// For code that does not compile for the old targets which the call has: the GPUs' own in their
/// place. Returns whether that is a change.
bool target_only_gpus(Arguments& arguments, const TargetFacts& facts);

/// For code that is older than its targets: the same machine code, from no virtual architecture
/// above `newest`. Returns whether that is a change.
bool lower_sources(Arguments& arguments, const Version& newest, const TargetFacts& facts);

}  // namespace cudaenv
