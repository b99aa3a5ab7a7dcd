#pragma once

#include "cudaenv/diagnose/known_errors.hpp"
#include "cudaenv/machine/machine.hpp"

namespace cudaenv {

struct LogMatch {
  const KnownError* error;
  std::size_t line;
  Facts facts;
  Phrase::Strength strength = Phrase::Strength::says;
  bool is_by_words = false;  ///< No known message fits, so it counts as a guess.
};

struct LogReading {
  std::vector<LogMatch> matches;  ///< In the log's order, and then those by words.
  /// The values that it gives for each fact of data/log-facts.txt.
  std::map<std::string, Strings> stated;
  std::optional<Machine> described;
  std::optional<Machine> mentioned;
  std::size_t size = 0;
};

/// The errors whose `words` stand in a line of `text`, or whose message does in other words, each
/// once. Its first line has the number `line`.
std::vector<LogMatch> matches_by_words(std::string_view text, std::size_t line);

/// Takes time in proportion to the log, and constant memory.
LogReading scan_log(ByteSource& log);
LogReading scan_log(std::string_view log);

}  // namespace cudaenv
