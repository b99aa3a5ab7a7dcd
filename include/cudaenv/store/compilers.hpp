#pragma once

#include "cudaenv/model/host_compiler.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

// The compilers that nvcc could be given. `variables` are the user's own, with no selection
// applied.

/// From the conditions in the toolkit's own host_config.h, whose error texts can be stale.
CompilerLimits read_compiler_limits(const Path& toolkit_prefix);

/// The user's word on the compiler, which leaves cudaenv no choice.
struct NamedCompiler {
  std::string name;  ///< Empty for `host-compiler off`.
  bool is_setting;   ///< Then nvcc has to be told; what a variable names, it gets anyway.
};
std::optional<NamedCompiler> named_compiler(const Root& root, const Variables& variables);

/// The g++ that nvcc would run.
std::optional<Compiler> default_gcc(const Variables& variables);
/// Every g++ on PATH, with or without a number in its name, and in Red Hat's toolsets.
std::vector<Compiler> installed_gccs(const Variables& variables);
/// In full, by running it.
std::optional<Version> ask_version(const Path& compiler, const Variables& variables);

}  // namespace cudaenv
