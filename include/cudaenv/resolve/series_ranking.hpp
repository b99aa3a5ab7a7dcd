#pragma once

#include "cudaenv/compat/judge.hpp"
#include "cudaenv/project/needs.hpp"
#include "cudaenv/resolve/reason.hpp"

namespace cudaenv {

using Versions = std::vector<Version>;

enum class Fit : std::uint8_t { runs, lacks_a_gpu, fails };
enum class Match : std::uint8_t { named, same_major, allowed, past_limits, ruled_out };

/// Ranks toolkits by what a project's files say and what the machine runs.
class SeriesRanking {
 public:
  /// How unlikely it is that the project's libraries can be had for a toolkit.
  using Risk = std::function<std::uint32_t(const Version&)>;

  SeriesRanking(const ToolkitNeed& need, const Judge& judge) : m_need(&need), m_judge(&judge) {}

  Fit fit_of(const Version& cuda) const;
  Match match_of(const Version& cuda) const;
  bool is_ideal(const Version& cuda) const;
  bool can_run_what_is_named(Fit worst) const;
  /// The best, then a few of its major that would do as well if it has to be installed. Empty if
  /// none will do.
  Versions best_of(const Versions& installed, const Versions& offered, const Risk& risk = {}) const;
  /// `merit` is what speaks for `cuda` if the project allows several versions.
  ToolkitReason reason_to_take(const Version& cuda, const std::string& merit) const;

 private:
  Version recommended_among(const Versions& pool) const;
  /// The next above the newest that is named, since code moves up more easily than down.
  Version nearest_among(const Versions& pool) const;

  const ToolkitNeed* m_need;
  const Judge* m_judge;
};

}  // namespace cudaenv
