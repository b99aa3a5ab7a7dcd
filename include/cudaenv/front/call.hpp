#pragma once

#include "cudaenv/base/os/process.hpp"
#include "cudaenv/front/arguments.hpp"
#include "cudaenv/front/journal.hpp"
#include "cudaenv/front/remedies.hpp"
#include "cudaenv/front/view.hpp"

namespace cudaenv {

/// One call of a compiler, with the changes that it has had so far.
class Call {
 public:
  /// Makes those changes that need no failure to show them. `name` is nvcc or a host program, and
  /// `current` the view of the `run` that is going on, which a build folder may predate.
  Call(View view, const std::string& name, const Strings& words, Variables variables,
       const Path& directory, const View* current);

  Command command() const;
  /// What `run` is to say of it.
  const Events& changes() const { return m_changes; }

  /// A build system's test, whose failure is an answer.
  bool is_probe() const { return m_is_probe; }
  /// Not so where it has no input file, uses up its standard input or runs what it has built.
  bool can_be_repeated() const;
  bool writes_to_output() const;
  /// What follows each `-l`.
  Strings libraries() const;

  /// Makes a change that these errors call for, and returns whether there was one.
  bool apply_remedy(std::string_view errors);
  /// Takes back code that was added for a GPU, where the call would be valid without.
  bool restore_targets();
  /// What the caller should read in place of the compiler's own errors.
  std::string errors_for_caller(std::string errors) const;

 private:
  void map_standard_paths();
  void add_lists();
  void add_run_path();
  void settle_compiler();
  void use_fitting_compiler();
  void settle_targets(const View* current);
  void note(Event::Kind kind, const Strings& texts);

  View m_view;
  std::string m_name;
  Variables m_variables;
  Path m_directory;
  Arguments m_arguments;
  bool m_is_probe;
  Events m_changes;
  Strings m_asked_targets;
  std::optional<Arguments> m_with_own_targets;
  std::vector<const Remedy*> m_tried;
};

}  // namespace cudaenv
