#include "cudaenv/model/code_target.hpp"

#include <fmt/core.h>

namespace cudaenv {

std::optional<CodeTarget> CodeTarget::parse(std::string_view number) {
  const std::string suffix(
      number.ends_with('a') || number.ends_with('f') ? number.substr(number.size() - 1) : "");
  const auto digits = parse_number(number.substr(0, number.size() - suffix.size()));
  if (!digits || *digits < 10 || *digits > 999) {
    return std::nullopt;
  }
  return CodeTarget{capability_of_target(static_cast<std::uint32_t>(*digits)), suffix};
}

std::string CodeTarget::number() const { return target_number(capability) + suffix; }

// Machine code, and PTX with a suffix, stay within their major.
std::optional<CodeTarget> best_for(const Version& gpu, const std::set<CodeTarget>& targets,
                                   bool is_ptx) {
  std::optional<CodeTarget> best;
  for (const CodeTarget& target : targets) {
    const bool crosses_majors = is_ptx && target.suffix.empty();
    const bool in_reach =
        target.capability <= gpu && (crosses_majors || target.capability.part(0) == gpu.part(0));
    if (target.suffix == "a" ? target.capability == gpu : in_reach) {
      best = target;
    }
  }
  return best;
}

std::string target_number(const Version& capability) {
  return fmt::format("{}{}", capability.part(0), capability.part(1));
}

Version capability_of_target(std::uint32_t number) {
  return Version(fmt::format("{}.{}", number / 10, number % 10));
}

}  // namespace cudaenv
