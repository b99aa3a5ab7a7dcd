#include "cudaenv/shell/own_files.hpp"

namespace cudaenv {

Error incomplete_installation(const Path& missing) {
  return Error("a part of cudaenv is missing: {}", missing.string())
      .with_hint("install cudaenv again; bin, libexec and share must stay side by side");
}

}  // namespace cudaenv
