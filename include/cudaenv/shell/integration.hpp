#pragma once

#include <string>

#include "cudaenv/base/files.hpp"
#include "cudaenv/shell/shell.hpp"

namespace cudaenv {

/// The files that `cmake --install` puts beside the program, found from where it really is.
struct OwnFiles {
  Path program;

  Path shim() const { return prefix() / "libexec/cudaenv/cudaenv-shim"; }
  Path scripts() const { return prefix() / "share/cudaenv"; }
  Path prefix() const { return program.parent_path().parent_path(); }
};

/// The functions and hooks that make `shell` follow the selection. Throws for plain `sh`.
std::string integration_code(Shell shell, const OwnFiles& own);

/// Tells the integration that the shell is up to date, so that the next prompt starts no process.
std::string settling_code(Shell shell);

}  // namespace cudaenv
