#pragma once

#include "cudaenv/compat/matrix.hpp"
#include "cudaenv/project/clues.hpp"

namespace cudaenv {

/// A component or a library, with the line that calls for it.
struct Need {
  std::string name;
  Evidence evidence;
  Version version{};  ///< Of a library, where a file gives one.
  bool is_static = false;
  std::string excuse{};  ///< Why it is only named, and not fetched: "it is optional".
  bool is_named_by_an_environment = false;  ///< By an image or a list of packages, and no source.

  /// Null for a component.
  const Package* library() const { return find_package(name); }
  bool is_in_every_toolkit() const;
  std::string title() const { return library() != nullptr ? library()->title : name; }
};

/// "9" where a file says so, and else "latest".
Request request_for(const Need& library);

/// What the files say of the toolkit's version.
struct ToolkitNeed {
  /// The series, or bare majors, that the most trusted files name. More than one is a set.
  Clues named{};
  /// A framework's build: what is compiled for it has to share its major.
  bool binds = false;
  std::optional<Clue> floor{};
  std::optional<Clue> ceiling{};
  /// Limits that are only inferred give way where no toolkit within them can be had.
  bool has_soft_limits = false;
  Version decided{};  ///< Empty where the files leave a choice.

  std::vector<Version> versions() const { return distinct_among(named, &Clue::version); }
  bool is_within_limits(const Version& cuda) const;
  /// Whether it is outside them only by a soft one.
  bool may_pass_limits(const Version& cuda) const;
  /// "12.1", "11.8 or 12.4", "12.0 or later"; empty where the files say nothing.
  std::string str() const;
  /// The lines that say so, as a clause.
  std::string reason() const;
};

struct Needs {
  ToolkitNeed cuda{};
  std::vector<Need> parts{};
  std::vector<Evidence> evidence{};
  Findings findings{};
  bool has_kernels = false;
  std::optional<Evidence> standard_path{};  ///< A line that names /usr/local/cuda.
  Path part{};                              ///< The folder that all this holds for.

  bool has_contradiction() const {
    return contains(findings, "project-contradiction", &Finding::code);
  }
  /// Those that are to be fetched.
  std::vector<Need> libraries() const;
  std::vector<Need> components() const;
  /// The components as `--with` takes them, less those of every profile.
  Strings component_words() const;
};

/// What is about to be run, if anything is. It may set options, and name folders to build.
struct Build {
  Strings command{};
  bool has_front = false;
  Clues limits{};  ///< What the packages that it runs insist on.
};

/// A survey that has read nothing yet.
Survey begin_survey(const Situation& situation, const Build& build);

/// Reads every kind of file.
Needs detect_needs(const Situation& situation, const Matrix& matrix, const Build& build = {});
/// Only what the build files and the sources use, which takes no tables.
Needs detect_parts(const Situation& situation, const Build& build);
/// Only whether the build names /usr/local/cuda.
Needs detect_standard_path(const Situation& situation, const Build& build);

// The rules that weigh a survey.

/// The weightiest first, with the builds that pip would take. Of a file's lines that agree, one is
/// kept.
Clues ranked_clues(const Survey& survey, const Matrix& matrix);
std::vector<Need> weigh_uses(const Survey& survey);
void weigh_versions(const Survey& survey, const Matrix& matrix, Needs& needs);
/// Adds the libraries that files name, and those that a framework loads. `clues` have their
/// versions.
void weigh_libraries(const Clues& clues, const Survey& survey, const Matrix& matrix, Needs& needs);

}  // namespace cudaenv
