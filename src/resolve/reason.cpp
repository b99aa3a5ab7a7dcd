#include "cudaenv/resolve/reason.hpp"

#include <fmt/core.h>

namespace cudaenv {

std::string ToolkitReason::after(const Strings& titles) const {
  if (merit.empty()) {
    return fmt::format("{}, because {}.", enumerate(titles), cause);
  }
  // After several titles, "which" would point to the last.
  const std::string subject = titles.size() == 1 ? ", which" : ". " + titles.front();
  return fmt::format("{}{} {}. {}", enumerate(titles), subject, merit, background);
}

}  // namespace cudaenv
