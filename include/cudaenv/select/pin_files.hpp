#pragma once

#include "cudaenv/select/selection.hpp"

namespace cudaenv {

/// Whether the file is another user's, in a folder where anyone could have put it.
bool is_planted(const Path& file);

/// The working folder's real name, then the one in PWD if the user came by a link. A deleted folder
/// has only the latter.
std::vector<Path> working_folder_names(const Situation& situation);
/// Where a project file could stand, in the order in which they are tried.
Strings pin_candidates(const Situation& situation);

/// What nested pins ask for together, the nearest first.
ComponentChoice components_of(const std::vector<Pin>& pins);

/// Reads pin and lock files only as far as they are needed, and remembers which it tried.
class PinFiles {
 public:
  explicit PinFiles(const Situation& situation);

  /// Settings are inherited as the toolkit is: up to the first file that names one.
  std::optional<bool> library_path();
  Strings architectures();
  ComponentChoice components() const { return components_of(m_projects); }
  bool names_toolkit() const;
  const Pin* nearest() const { return m_projects.empty() ? nullptr : &m_projects.front(); }
  /// The first request that the files make, narrowed by the project's lock.
  std::optional<Choice> choose(const Package& package);

  /// The project files, from the nearest to the first that names a toolkit.
  const std::vector<Pin>& projects() const { return m_projects; }
  const std::vector<Error>& ignored() const { return m_ignored; }
  const Strings& consulted() const { return m_consulted; }

 private:
  /// Whether a project's file is there, and is not one that a stranger could have planted.
  bool admit(const std::string& file);
  template <typename Value>
  Value inherited(Value Pin::* setting);
  const Pin* consult(const Path& file);
  void follow_lock(const Pin& pin, Choice& choice);

  const Situation* m_situation;
  std::vector<Pin> m_projects;
  std::map<Path, std::optional<Pin>> m_read;
  std::map<std::string, std::optional<LockFile>> m_locks;  ///< By the pin beside which each stands.
  Strings m_consulted;
  std::vector<Error> m_ignored;
};

}  // namespace cudaenv
