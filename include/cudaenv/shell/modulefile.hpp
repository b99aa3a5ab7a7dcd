#pragma once

#include "cudaenv/select/environment.hpp"

namespace cudaenv {

enum class ModuleFormat : std::uint8_t { lua, tcl };

/// Every modulefile that cudaenv writes holds this, so that no other is ever replaced or removed.
inline constexpr std::string_view k_module_mark = "Written by `cudaenv modulefiles`";

/// `toolkit_module` is the one that a library's module belongs to; empty for a toolkit's own.
/// `shim` is asked, as the module loads, where that user's Python has its wheels.
std::string render_modulefile(const Install& install, const Environment& environment,
                              const std::string& toolkit_module, const Path& shim,
                              ModuleFormat format);

}  // namespace cudaenv
