#include "cudaenv/compat/finding.hpp"

#include <algorithm>
#include <array>

namespace cudaenv {

std::string to_string(Verdict verdict) {
  constexpr std::array k_names{"ok", "unknown", "limited", "incompatible"};
  return k_names.at(static_cast<std::size_t>(verdict));
}

Verdict verdict_of(const Findings& findings) {
  return findings.empty() ? Verdict::ok : std::ranges::max(findings, {}, &Finding::verdict).verdict;
}

}  // namespace cudaenv
