#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "cudaenv/base/error.hpp"

namespace cudaenv::fuzz {

/// Each target defines this. An Error is a proper refusal; all else that escapes is a finding.
void feed(std::string_view bytes);

inline void require(bool truth) {
  if (!truth) {
    std::abort();
  }
}

}  // namespace cudaenv::fuzz
