#pragma once

#include "cudaenv/select/environment.hpp"
#include "cudaenv/store/link_folder.hpp"
#include "cudaenv/store/python.hpp"

namespace cudaenv {

// The selection is on LD_LIBRARY_PATH, where it would hide the libraries of Python's wheels. So an
// entry that ends in `$ORIGIN` goes before it. The loader puts the running program's folder there,
// and only an interpreter's folder exists below that entry. docs/contributing/architecture.md has
// the reasons.

/// What an environment is made for.
struct Purpose {
  bool runs_a_command = false;     ///< Only then may a project's own files be put on a path.
  std::optional<Python> python{};  ///< The environment that the command is known to run in.
  Specs named{};  ///< The libraries that the user has named for it, which win over any wheel's.
  /// Packages may be installed anywhere before cudaenv runs again, as in the next steps of a job.
  bool is_for_later = false;
};

Purpose purpose_of(const Strings& command, const Specs& named, const Situation& situation);

/// Has each Python that can be found keep its wheels' libraries, and leaves the rest to all others.
void keep_wheels(Environment& environment, const Purpose& purpose, const Situation& situation);
/// The same as far as the selection allows, and with the libraries that the user has named.
void keep_wheels(Environment& environment, const Selection& selection, const Purpose& purpose,
                 const Situation& situation);
/// `environment_for` and that, with what an outer `run` has supplied behind the selection. It looks
/// at more files than a compiler's shim can afford.
Environment environment_with_wheels(const Selection& selection, const Situation& situation,
                                    const Purpose& purpose = {});

/// The entries of LD_LIBRARY_PATH for links that `path_for_python` has named.
Strings entries_for_python(Links links, const Situation& situation);
std::string path_for_python(const Path& origin, const std::string& library);

/// The files and folders whose change may call for another result. Folders end in a slash.
Strings files_behind_wheels(const Situation& situation);

}  // namespace cudaenv
