#pragma once

// Tests with NVIDIA's real binaries, which micromamba fetches from conda-forge into a cache.

#include "support/sandbox.hpp"

namespace cudaenv::test {

/// CUDAENV_TEST_CACHE, or cudaenv-tests in the user's cache folder.
Path test_cache();

/// Lets the sandbox reach conda-forge and makes that its source. Without micromamba it reports
/// the test as skipped and returns false.
bool use_conda(Sandbox& box);

/// Puts real toolkits, repacked in NVIDIA's layout, on the sandbox's mirror and makes that its
/// source. `use_conda` comes first.
void use_repacked_mirror(Sandbox& box, const Strings& releases);

/// Puts conda-forge's PowerShell on the sandbox's PATH. Without micromamba it reports the test as
/// skipped and returns false.
bool use_powershell(const Sandbox& box);

/// Leaves on PATH all of the system's programs but its compilers and binutils, and copies
/// tests/real/toolchain to `project`.
void hide_compilers(Sandbox& box);

/// Copies the sources in tests/real/project into a folder of the sandbox's home.
void copy_project(const Sandbox& box, const std::string& folder);

}  // namespace cudaenv::test
