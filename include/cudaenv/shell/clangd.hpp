#pragma once

#include "cudaenv/select/selection.hpp"

namespace cudaenv {

/// A `.clangd` that has clangd read sources against the selected toolkit and libraries.
std::string clangd_settings(const Selection& selection);

}  // namespace cudaenv
