#pragma once

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/files.hpp"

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

}  // namespace cudaenv
