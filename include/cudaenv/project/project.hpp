#pragma once

#include "cudaenv/compat/finding.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

// The limits that docs/reference/detection.md states.
inline constexpr std::size_t k_most_project_files = 500'000;
inline constexpr std::size_t k_deepest_folder = 32;
inline constexpr std::size_t k_largest_project_file = std::size_t{8} << 20U;
inline constexpr std::size_t k_deepest_nesting = 64;
inline constexpr std::size_t k_most_versions = 10'000;

/// The distance from which on a folder lies below the user's part, and is not one for its settings.
inline constexpr std::size_t k_further_down = 2 * k_deepest_folder;

struct Folder {
  std::string path;  ///< From the top, with a `/` at its end; the top's is empty.
  std::size_t parent = 0;
  /// How far it is from where the user stands. Nearer files overrule others of their rank.
  std::size_t distance = 0;
  /// It begins what is not the project's main work: examples, tests, other people's code.
  bool is_aside = false;
  bool is_within_aside = false;  ///< It is such a folder, or lies below one.
  bool is_above = false;  ///< It states versions for the user's part, but builds something else.
  Strings files{};
};

/// The files of the project around a working folder. They are a stranger's: no link is followed
/// out of it, and a fault in one is only a note.
class Project {
 public:
  /// `built` are the folders that the command names. If just one of them has a build, it counts as
  /// if the user stood there.
  explicit Project(const Situation& situation, const Strings& built = {});

  const Path& top() const { return m_top; }
  /// The nearest folder, at or above the user's, that has a build; else the top.
  const Path& part() const { return m_part; }
  /// Each comes after its parent.
  const std::vector<Folder>& folders() const { return m_folders; }
  const Findings& notes() const { return m_notes; }

  /// Whether a file that exists is really in the project, wherever links lead.
  bool holds(const Path& file) const;
  /// The text of a file below the top. Throws if it is too large, or no text.
  std::string text_of(const std::string& path) const;
  /// A path from the top, as seen from the working folder.
  std::string display(const std::string& path) const;
  /// A path from the working folder, as seen from the top; nothing if it leaves the project.
  std::optional<std::string> locate(const Path& path) const;
  void note(const std::string& message);
  void pass_over(const Error& error) { note(std::string(error.what()) + ", so cudaenv skips it"); }

 private:
  void read_folder(std::size_t index, bool may_descend);
  void measure_distances(const std::string& built);

  Path m_top;
  Path m_part;
  std::string m_here;
  std::vector<Folder> m_folders;
  std::size_t m_count = 0;
  Findings m_notes;
};

/// `relative` from `folder`, with no `..` left; nothing if that is above the top.
std::optional<std::string> path_from(const std::string& folder, std::string_view relative);

/// With "an address" for each word that is one, since it may hold a password or a token.
std::string without_addresses(std::string_view text);

/// The folder where the project around the working folder begins.
Path project_top(const Situation& situation);

}  // namespace cudaenv
