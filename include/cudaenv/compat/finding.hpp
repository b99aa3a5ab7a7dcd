#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cudaenv {

/// From the best to the worst.
enum class Verdict : std::uint8_t { ok, unknown, limited, incompatible };

std::string to_string(Verdict verdict);

struct Finding {
  std::string code;  ///< Stable, and listed in docs/reference/findings.md.
  Verdict verdict;
  std::string message;
  std::string hint{};

  bool operator==(const Finding& other) const { return message == other.message; }
};

using Findings = std::vector<Finding>;

/// The worst finding decides.
Verdict verdict_of(const Findings& findings);

}  // namespace cudaenv
