#include "cudaenv/compat/finding.hpp"

#include <algorithm>
#include <array>

namespace cudaenv {

std::string to_string(Verdict verdict) {
  constexpr std::array k_names{"ok", "unknown", "limited", "incompatible"};
  return k_names.at(static_cast<std::size_t>(verdict));
}

Verdict verdict_of(const Findings& findings) {
  Verdict worst = Verdict::ok;
  for (const Finding& finding : findings) {
    worst = std::max(worst, finding.verdict);
  }
  return worst;
}

}  // namespace cudaenv
