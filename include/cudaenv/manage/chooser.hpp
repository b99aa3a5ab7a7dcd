#pragma once

#include "cudaenv/compat/judge.hpp"
#include "cudaenv/manage/world.hpp"
#include "cudaenv/project/needs.hpp"

namespace cudaenv {

struct ChosenToolkit {
  Request request;
  std::string reason;  ///< Follows "because".
  /// Series that suit as well, for where the source lacks a component of the first.
  std::vector<Version> others{};
};

using Versions = std::vector<Version>;

enum class Fit : std::uint8_t { runs, lacks_a_gpu, fails };
enum class Match : std::uint8_t { named, same_major, allowed, ruled_out };

/// Ranks toolkits by what a project's files say and what the machine runs. It asks no source.
class Chooser {
 public:
  /// How unlikely it is that the project's libraries can be had for a toolkit.
  using Risk = std::function<std::uint32_t(const Version&)>;

  Chooser(const ToolkitNeed& need, const Judge& judge) : m_need(&need), m_judge(&judge) {}

  Fit fit_of(const Version& cuda) const;
  Match match_of(const Version& cuda) const;
  bool is_ideal(const Version& cuda) const;
  bool can_run_what_is_named(Fit worst) const;

  /// The best, then a few of its major that would do as well if it has to be installed. Empty if
  /// none will do.
  Versions best_of(const Versions& installed, const Versions& offered, const Risk& risk = {}) const;

  /// The first of `best`, by the name of its install if it has one.
  ChosenToolkit chosen(const Versions& best, const Root& root) const;

  /// The global choice, or an install with these libraries, where no other could suit better.
  std::optional<ChosenToolkit> choose_installed(const Choice& global,
                                                const std::vector<Need>& libraries,
                                                const World& world) const;

 private:
  Version recommended_among(const Versions& pool) const;
  /// The next above the newest that is named, since code moves up more easily than down.
  Version nearest_among(const Versions& pool) const;
  std::string reason_to_take(const Version& cuda, bool is_installed) const;

  const ToolkitNeed* m_need;
  const Judge* m_judge;
};

std::vector<Need> libraries_lacking_for(const Version& cuda, const std::vector<Need>& libraries,
                                        const Root& root);

/// The series that are installed with a compiler, and with these libraries.
Versions installed_series(const Root& root, const std::vector<Need>& libraries = {});

}  // namespace cudaenv
