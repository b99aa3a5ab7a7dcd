#pragma once

// What every test of the built program needs.

#include <fmt/core.h>

#include "support/catch.hpp"
#include "support/json.hpp"
#include "support/sandbox.hpp"

namespace cudaenv::test {

inline Strings lines_of(const std::string& text) { return split(trim(text), '\n'); }

inline std::string utf16(const std::string& ascii, bool low_first = true) {
  std::string bytes = low_first ? "\xFF\xFE" : "\xFE\xFF";
  for (const char letter : ascii) {
    bytes += low_first ? std::string{letter, '\0'} : std::string{'\0', letter};
  }
  return bytes;
}

/// The script ends with this status and says all of `parts`.
inline void check_ending(const Sandbox& box, const std::string& script, int status,
                         const Strings& parts) {
  const Outcome outcome = box.run(script, status);
  INFO(script << "\n" << outcome.output);
  SUCCEED("it has ended as it should");
  for (const std::string& part : parts) {
    CHECK_THAT(outcome.errors, has(part));
  }
}

}  // namespace cudaenv::test
