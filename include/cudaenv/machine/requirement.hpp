#pragma once

#include "cudaenv/model/version.hpp"

namespace cudaenv {

/// One comparison of a requirement: `>=2.3`. `~=` is two of them.
struct Bound {
  std::string relation;
  Version version;

  /// A series stands for its newest release, so 2.4 meets `>=2.4.1`.
  bool admits(const Version& release) const;
};

/// A line as pip reads it: `jax[cuda12]>=0.4,<0.5; python_version > "3.9"`.
struct PipRequirement {
  std::string name;  ///< In lower case, with `-` for `_` and `.`.
  Strings extras{};
  Version version{};  ///< Where `==` gives one.
  std::vector<Bound> bounds{};
  std::string build{};  ///< What follows `+`: cu121.
};

/// Nothing if it is none. conda's `torch=2.4`, and `torch 2.4`, count.
std::optional<PipRequirement> parse_requirement(std::string_view text);

}  // namespace cudaenv
