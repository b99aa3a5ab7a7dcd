#pragma once

#include "cudaenv/base/text.hpp"

namespace cudaenv {

/// Why a toolkit was chosen: either a `cause`, or a `merit` with its `background`.
struct ToolkitReason {
  std::string cause{};       ///< It follows "because": ".cuda-version pins it".
  std::string merit{};       ///< It follows the toolkit's name: "is already installed".
  std::string background{};  ///< A sentence on what the project asks for.

  /// The titles, of which the toolkit's is the first, and then the reason in whole sentences.
  std::string after(const Strings& titles) const;
};

}  // namespace cudaenv
