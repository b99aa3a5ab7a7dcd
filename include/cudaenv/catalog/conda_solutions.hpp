#pragma once

#include "cudaenv/catalog/micromamba.hpp"

namespace cudaenv {

/// What the solver gave for these specs when data/conda-solutions.txt was written, if it has them.
std::optional<std::vector<CondaRecord>> shipped_solution(const std::string& subdir,
                                                         const Strings& specs);

}  // namespace cudaenv
