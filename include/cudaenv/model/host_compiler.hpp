#pragma once

#include "cudaenv/base/files.hpp"
#include "cudaenv/model/version.hpp"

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

inline bool is_admitted(const Version& compiler, const Version& limit) {
  return compiler.first(limit.size()) <= limit;
}

/// The gcc that nvcc is to run: its usual one where the limit admits that, else the newest of the
/// others that fits. Those are looked for only then, since a shim may be waiting.
inline std::optional<Compiler> choose_gcc(const Compiler& usual, const Version& limit,
                                          const std::function<std::vector<Compiler>()>& others) {
  std::vector<Compiler> fitting = is_admitted(usual.version, limit) ? std::vector{usual} : others();
  std::erase_if(fitting, [&](const Compiler& each) { return !is_admitted(each.version, limit); });
  return fitting.empty() ? std::nullopt
                         : std::optional(std::ranges::max(fitting, {}, &Compiler::version));
}

}  // namespace cudaenv
