#pragma once

#include "support/sandbox.hpp"

namespace cudaenv::test {

/// The files in docs/guides that tests/real runs. tests/cli runs all others, with made-up toolkits.
Strings guides_for_real_toolkits();

/// Runs a page's `console` blocks in one bash that has the integration, after `preparation`. Each
/// command has to print the lines shown, with `~` for the home folder. It has to succeed, unless it
/// ends with the comment `# fails`, or shows "incompatible" first and exits with 3.
void check_examples(const Sandbox& box, const Path& page, const std::string& preparation = "");

}  // namespace cudaenv::test
