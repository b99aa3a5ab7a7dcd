#include "cudaenv/base/json_depth.hpp"

#include <algorithm>

#include "cudaenv/base/error.hpp"

namespace cudaenv {

void require_shallow_json(std::string_view text) {
  constexpr int k_deepest = 32;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (in_string || letter == '"') {
      at += letter == '\\' ? 1 : 0;
      in_string = in_string != (letter == '"');
    } else if ((letter == '[' || letter == '{') && ++depth > k_deepest) {
      throw Error("its JSON is nested more than {} deep", k_deepest);
    } else if (letter == ']' || letter == '}') {
      depth = std::max(depth - 1, 0);
    }
  }
}

}  // namespace cudaenv
