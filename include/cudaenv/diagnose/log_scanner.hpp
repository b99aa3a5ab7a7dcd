#pragma once

#include "cudaenv/diagnose/known_errors.hpp"
#include "cudaenv/machine/machine.hpp"

namespace cudaenv {

struct LogMatch {
  const KnownError* error;
  std::size_t line;
  Facts facts;
  Phrase::Strength strength = Phrase::Strength::says;
};

struct LogReading {
  std::vector<LogMatch> matches;  ///< In the log's order.
  /// The values that it gives for each fact of data/log-facts.txt.
  std::map<std::string, Strings> stated;
  std::optional<Machine> described;
  std::optional<Machine> mentioned;
  std::size_t size = 0;
};

/// Takes time in proportion to the log, and constant memory.
LogReading scan_log(ByteSource& log);
LogReading scan_log(std::string_view log);

}  // namespace cudaenv
