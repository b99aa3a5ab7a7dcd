#pragma once

#include "support/sandbox.hpp"

namespace cudaenv::test {

/// Holds every command in the project `p` to the `expected` installs, such as "cuda 12.4.1", and
/// the nvcc that starts to `nvcc_says`. `source` is the option of that name, or empty.
void check_agreement(const Sandbox& box, const std::string& source, const Strings& expected,
                     const std::string& nvcc_says);

}  // namespace cudaenv::test
