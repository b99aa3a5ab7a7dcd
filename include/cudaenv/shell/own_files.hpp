#pragma once

#include "cudaenv/base/files.hpp"

namespace cudaenv {

/// The files that `cmake --install` puts beside the program, found from where it really is.
struct OwnFiles {
  Path program;

  Path shim() const { return helper("cudaenv-shim"); }
  Path front() const { return helper("cudaenv-front"); }
  Path path_map() const { return prefix() / "libexec/cudaenv/libcudaenv-path-map.so"; }
  Path complete_program() const { return helper("cudaenv"); }
  Path helper(const std::string& name) const {
    return prefix() / "libexec/cudaenv" / (name + k_program_ending);
  }
  Path scripts() const { return prefix() / "share/cudaenv"; }
  Path prefix() const { return program.parent_path().parent_path(); }
};

inline Error incomplete_installation(const Path& missing) {
  return Error(k_internal, "a part of cudaenv is missing: {}", missing.string())
      .with_hint("install cudaenv again; bin, libexec and share must stay side by side");
}

}  // namespace cudaenv
