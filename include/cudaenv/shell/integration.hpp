#pragma once

#include <string>

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/files.hpp"
#include "cudaenv/shell/shell.hpp"

namespace cudaenv {

/// The files that `cmake --install` puts beside the program, found from where it really is.
struct OwnFiles {
  Path program;

  Path shim() const { return prefix() / "libexec/cudaenv/cudaenv-shim"; }
  Path complete_program() const { return prefix() / "libexec/cudaenv/cudaenv"; }
  Path scripts() const { return prefix() / "share/cudaenv"; }
  Path prefix() const { return program.parent_path().parent_path(); }
};

Error incomplete_installation(const Path& missing);

/// The functions and hooks that make `shell` follow the selection. Throws for plain `sh`.
std::string integration_code(Shell shell, const OwnFiles& own);

/// Throws for a shell that has none.
std::string completion_code(Shell shell);

/// Tells the integration that the shell is up to date, so that the next prompt starts no process.
std::string settling_code(Shell shell);

}  // namespace cudaenv
