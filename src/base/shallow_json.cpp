#include "cudaenv/base/shallow_json.hpp"

#include <nlohmann/json.hpp>
#include <tuple>

#include "cudaenv/base/error.hpp"

namespace cudaenv {

void require_shallow_json(std::string_view text) {
  using Event = nlohmann::json::parse_event_t;
  constexpr int k_deepest = 32;
  // Parsed, a value takes dozens of times the room of its text.
  constexpr std::ptrdiff_t k_most_values = 250'000;
  if (std::ranges::count(text, ',') >= k_most_values) {
    throw Error(k_bad_file, "its JSON has more than {} values", +k_most_values);
  }
  // It keeps nothing: with a callback, the time to keep a list of objects grows with its square.
  const auto measure = [](int depth, Event event, const nlohmann::json& /*value*/) {
    if (depth == k_deepest && (event == Event::object_start || event == Event::array_start)) {
      throw Error(k_bad_file, "its JSON is nested more than {} deep", +k_deepest);
    }
    return false;
  };
  std::ignore = nlohmann::json::parse(text, measure, false, true);
}

}  // namespace cudaenv
