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
  bool is_setting;   ///< Otherwise `origin` is a variable.
  std::string origin{};
};
std::optional<NamedCompiler> named_compiler(const Root& root, const Variables& variables);

/// The program of this name or path, if it is a gcc.
std::optional<Compiler> find_gcc(const std::string& name, const Variables& variables);
/// The C compiler that goes with a g++; empty if there is none.
Path c_compiler_beside(const Path& cxx);
/// The GccFinder of this machine.
std::vector<Compiler> find_gccs(GccRank rank, const Root& root, const Variables& variables);
/// The major of the gcc that this machine's libstdc++ is from; nothing if none is found.
std::optional<std::uint32_t> gcc_of_system_libstdcxx(const Platform& platform);
/// The last number of its libstdc++.so.6.0.N.
std::uint32_t libstdcxx_of_gcc(std::uint32_t major);
/// Every g++ on PATH, with or without a number in its name, and in Red Hat's toolsets; the
/// newest first.
std::vector<Compiler> installed_gccs(const Variables& variables);
/// In full, by running it.
std::optional<Version> ask_version(const Path& compiler, const Variables& variables);

}  // namespace cudaenv
