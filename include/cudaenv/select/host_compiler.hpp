#pragma once

#include <optional>
#include <vector>

#include "cudaenv/select/selection.hpp"

namespace cudaenv {

struct Compiler {
  Path program;
  Version version;
};

/// The newest compilers that a toolkit admits. "12" admits every 12.x; empty is not known.
struct CompilerLimits {
  Version gcc{};
  Version clang{};
};

/// From the conditions in the toolkit's own host_config.h, whose error texts can be stale.
CompilerLimits read_compiler_limits(const Path& toolkit_prefix);

bool is_admitted(const Version& compiler, const Version& limit);

/// The g++ that nvcc would run.
std::optional<Compiler> default_gcc(const Variables& variables);

/// Every g++ on PATH, with or without a number in its name, and in Red Hat's toolsets.
std::vector<Compiler> installed_gccs(const Variables& variables);

/// The compiler that the user has named for nvcc in a variable; empty if they have not.
std::string users_own_compiler(const Variables& variables);

/// The `host-compiler` setting: nothing if it is not set, an empty path for `off`.
std::optional<Path> configured_compiler(const Situation& situation);

/// The compiler to hand to nvcc in place of its default: the configured one, or else the newest
/// that fits where the default is too new. Nothing if the user has named their own.
std::optional<Path> host_compiler_for(const Install& toolkit, const Situation& situation);

/// Whether only an argument can tell this nvcc its compiler. NVCC_PREPEND_FLAGS came with 11.5.
bool needs_ccbin_argument(const Install& toolkit, const Path& compiler);

}  // namespace cudaenv
