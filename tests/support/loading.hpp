#pragma once

#include "support/sandbox.hpp"

namespace cudaenv::test {

/// Runs a script that has the functions of tests/fixtures/loading.bash.
std::string build(const Sandbox& box, const std::string& script);

/// Publishes a toolkit whose cuBLAS, cuFFT, NVRTC and runtime can be loaded, and say its version.
void publish_loadable(const Sandbox& box, const std::string& version,
                      const std::string& options = "");
/// The same for cuDNN, which has a second part. Each build says "VERSION for MAJOR".
void publish_loadable_cudnn(const Sandbox& box, const std::string& version, const Strings& majors);

}  // namespace cudaenv::test
