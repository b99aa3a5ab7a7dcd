#pragma once

#include "cudaenv/base/text.hpp"

namespace cudaenv {

/// The one text that Windows hands to a program, which reads `arguments` from it. For a batch file
/// it is cmd's, and no argument becomes code.
std::wstring command_line_for(const Strings& arguments);

}  // namespace cudaenv
