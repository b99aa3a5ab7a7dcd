#pragma once

#include <set>

#include "cudaenv/model/version.hpp"

namespace cudaenv {

/// Code for one GPU architecture.
struct CodeTarget {
  Version capability;
  std::string suffix{};  ///< "a": for this capability only. "f": for its family.

  /// From "86" or "90a".
  static std::optional<CodeTarget> parse(std::string_view number);
  std::string number() const;
  auto operator<=>(const CodeTarget&) const = default;
};

/// The one that a GPU would take of this machine code, or of this PTX.
std::optional<CodeTarget> best_for(const Version& gpu, const std::set<CodeTarget>& targets,
                                   bool is_ptx);

/// "sm_61" is "sm_" and this.
std::string target_number(const Version& capability);
/// 6.1 for 61.
Version capability_of_target(std::uint32_t number);

}  // namespace cudaenv
