#pragma once

#include "cudaenv/project/clues.hpp"

namespace cudaenv {

/// What one of NVIDIA's names says of the toolkit, from data/api-names.txt.
struct ApiLimit {
  Claim claim;
  Version cuda;
  Version cudnn{};  ///< For one of cuDNN's: the last that has it.
};

struct ApiUse {
  std::size_t line;
  std::string name;
  const ApiLimit* limit;
};

/// Each use, outside comments and strings, of a name that a major release has removed or added.
std::vector<ApiUse> api_uses_in(std::string_view source);
void claim_for(const ApiUse& use, const Reading& file);

/// What a cache of the sources depends on.
std::string_view api_names_text();

/// Null for a name that every toolkit has, or none.
const ApiLimit* limit_of_name(std::string_view name);

}  // namespace cudaenv
