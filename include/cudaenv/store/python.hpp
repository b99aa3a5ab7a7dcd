#pragma once

#include "cudaenv/store/venv.hpp"

namespace cudaenv {

/// A Python environment: an interpreter, and the folders that it imports from. It is found from
/// files alone, and nothing in it is run.
struct Python {
  Path prefix;
  Path interpreter;         ///< With all links resolved. Many venvs share one.
  std::string version;      ///< "python3.11".
  std::vector<Path> sites;  ///< In the order of import. They need not exist.
  bool is_venv = false;
  bool is_projects = false;  ///< It lies in the project, and has not been activated.

  /// What the loader puts for `$ORIGIN` while it runs.
  Path origin() const { return interpreter.parent_path(); }
  /// The first site's file or folder of this name; empty if none has one.
  Path find(const Path& name) const;
};

/// The environment that `program` runs in, if it is an interpreter or a script for one.
std::optional<Python> python_of_program(const Path& program, const Situation& situation);
/// The one of `find_venv`, or else the first on PATH.
std::optional<Python> current_python(const Situation& situation);
/// The others that can be found: the project's, those on PATH, and those of conda, pyenv, pipx and
/// `uv tool`.
std::vector<Python> other_pythons(const Situation& situation);
/// Those that a venv is likely to be made from.
std::vector<Python> base_pythons(const Situation& situation);

/// The folders in which `uv tool` and pipx keep a venv for each program.
std::vector<Path> tool_folders(const Variables& variables);

/// The CUDA libraries that its wheels bring, by name.
std::map<std::string, Path> wheel_libraries(const Python& python);

}  // namespace cudaenv
