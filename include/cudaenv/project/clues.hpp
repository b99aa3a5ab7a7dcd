#pragma once

#include <set>

#include "cudaenv/machine/python_environment.hpp"
#include "cudaenv/project/conditions.hpp"
#include "cudaenv/project/project.hpp"

namespace cudaenv {

struct Evidence {
  std::string file;
  std::size_t line = 0;  ///< 0 where the file's name says it.
  std::string says;      ///< In cudaenv's words, with no more of the file than names and numbers.

  /// "requirements.txt:3".
  std::string place() const;
  /// "requirements.txt:3 has torch 2.3.0+cu121".
  std::string str() const { return place() + " has " + says; }
  auto operator<=>(const Evidence&) const = default;
};

/// Who states a version, from the most to the least trusted.
enum class Trust : std::uint8_t { installed, locked, declared, image, hint };

/// What a clue's version stands for.
enum class Claim : std::uint8_t { is, at_least, at_most, architecture, nothing };

/// What one line says of a version.
struct Clue {
  /// How it bears on which build of torch pip takes.
  enum class Sway : std::uint8_t { decides, if_there_is_one, none };

  Claim claim = Claim::is;
  Version version{};
  Trust trust = Trust::declared;
  const Package* package = &toolkit_package();
  bool is_alternative = false;  ///< The project offers it as one way among others.
  bool is_implied = false;      ///< It gives way to what is spelt out.
  Sway sway = Sway::decides;
  std::optional<Framework> framework{};
  Evidence evidence{};
  std::size_t distance = 0;

  /// The least counts most.
  auto rank() const { return std::tuple(trust, distance, is_implied); }
};
using Clues = std::vector<Clue>;

/// One line's use of a component or a library.
struct Use {
  std::string name;
  bool is_linked = false;  ///< Otherwise it is included.
  bool is_static = false;
  Condition condition{};
  Evidence evidence{};
  std::size_t distance = 0;
};

/// What the lists of requirements have included with `-r` and `-c`, all together.
struct Includes {
  std::set<Path> files{};
  std::size_t lines = 0;
  std::uintmax_t bytes_read_again = 0;
};

/// All that the readers have found.
struct Survey {
  Project project;
  /// The options that the user's command sets. They overrule `defaults`.
  Variables settings{};
  /// What the build files give their options and macros.
  Variables defaults{};
  /// The folders that a build file, or the command, enters.
  std::map<std::string, Condition> entered{};
  Clues clues{};
  /// For each file, what tells its clues apart, other than their lines.
  std::map<std::string,
           std::set<std::tuple<std::string, Claim, Trust, bool, bool, Clue::Sway, std::size_t>>>
      known_clues{};
  /// One with many bounds takes long to weigh, and counts once for each pair.
  std::size_t version_count = 0;
  std::vector<Use> uses{};
  std::set<std::string> known_uses{};
  /// What `owner_of_library` has answered.
  std::map<std::string, std::string> owners{};
  Includes includes{};
  bool has_kernels = false;
  bool extends_tensorflow = false;
  std::optional<Evidence> standard_path{};  ///< A line that names /usr/local/cuda.
  bool weighs_names = false;                ///< The sources are read for what a toolkit lacks.
  /// The front will mend targets and fetch what a call lacks, so those need not be right here.
  bool has_front = false;
  /// With a front: the only files that the command compiles, if it is a compiler's own call.
  std::set<std::string> compiled{};
  /// With a front: the folders with builds of their own, which the command's does not mention.
  std::set<std::string> other_builds{};
  std::string tool{};  ///< With a front: the command's program.
  bool extends_torch = false;
  bool has_command = false;
  Path source_cache{};  ///< For `PlainSources`; empty where nothing may be written.

  const std::string* value_of_option(const std::string& name) const;
  /// The first value stays.
  void add_default(std::string_view name, std::string_view value);
  void note_too_many_versions();
};

/// One file as a reader sees it, and where it writes down what it finds.
struct Reading {
  Survey& survey;
  const Folder& folder;
  std::string path;
  std::string_view text{};
  Condition condition{};  ///< On which the build enters its folder.

  void claim(std::size_t line, const std::string& says, Clue clue) const;
  /// `word` is what follows `-l` or `CUDA::`. Nothing comes of one that is not NVIDIA's.
  void link(std::size_t line, std::string_view word, const Condition& when) const;
  void include(std::size_t line, std::string_view header, const Condition& when) const;
  /// What torch's own headers include.
  void extend_torch(std::size_t line, const std::string& says, const Condition& when) const;
  /// For `sm_86`, `86-real` or `8.6+PTX`.
  void compile_for(std::size_t line, std::string_view architecture) const;
};

/// The ceiling that `< version` sets: 12 for 13, and 12.3 for 12.4.
Version series_below(const Version& version);

/// A line with those that a `\` joins to it, less its `#` comment.
struct Statement {
  std::size_t line;
  std::string text;
};
void for_each_statement(std::string_view text, const std::function<void(const Statement&)>& take);

/// As `distinct`, for thousands of clues.
template <typename Make>
auto distinct_among(const Clues& clues, Make make) {
  auto made = collect(clues, make);
  std::set<typename decltype(made)::value_type> seen;
  std::erase_if(made, [&](const auto& each) { return !seen.insert(each).second; });
  return made;
}

}  // namespace cudaenv
