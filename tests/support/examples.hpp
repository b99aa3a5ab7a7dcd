#pragma once

#include "support/sandbox.hpp"

namespace cudaenv::test {

/// Runs a page's `console` blocks in one bash that has the integration, after `preparation`. Each
/// command has to succeed, or exit with 3 if it shows "incompatible", and print the lines shown.
void check_examples(const Sandbox& box, const Path& page, const std::string& preparation = "");

}  // namespace cudaenv::test
