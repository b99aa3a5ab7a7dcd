#pragma once

#include <string>

#include "cudaenv/archive/tree_writer.hpp"
#include "cudaenv/catalog/plan.hpp"
#include "cudaenv/select/platform.hpp"

namespace cudaenv {

inline constexpr const char* k_licence_folder = "licenses";

/// Where the members of one of the plan's archives go in the standard tree.
Layout layout_for(const Plan& plan, const Archive& archive, const Platform& platform);

/// The static libraries that `--without static` leaves out. Those that nvcc itself links stay.
bool is_optional_static_library(const std::string& path);

}  // namespace cudaenv
