#pragma once

#include "cudaenv/diagnose/known_errors.hpp"
#include "cudaenv/machine/machine.hpp"

namespace cudaenv {

struct LogMatch {
  const KnownError* error;
  std::size_t line;
  Facts facts;
};

struct LogReading {
  /// The causes in their order, then what is harmless. Symptoms only where there is no cause.
  std::vector<LogMatch> matches;
  std::optional<Machine> machine;
};

/// Takes time in proportion to the log, and constant memory.
LogReading scan_log(ByteSource& log);
LogReading scan_log(std::string_view log);

}  // namespace cudaenv
