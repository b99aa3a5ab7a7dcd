#pragma once

#include <string_view>

namespace cudaenv {

/// Throws where JSON is nested so deeply that copying it could overflow the stack.
void require_shallow_json(std::string_view text);

}  // namespace cudaenv
