#include "cudaenv/machine/requirement.hpp"

#include <fmt/core.h>

#include <array>

namespace cudaenv {
namespace {

// Each bound is tried against all the others, for every build of a framework.
constexpr std::size_t k_most_bounds = 32;
constexpr std::string_view k_name_letters = "abcdefghijklmnopqrstuvwxyz0123456789_-.";

/// Takes from the start of `text` all that is one of `characters`.
std::string take(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text = trim(text.substr(taken.size()));
  return std::string(taken);
}

bool add_clause(PipRequirement& requirement, std::string_view clause) {
  const std::string relation = take(clause, "<>=!~@");
  const Version version = leading_version(clause);
  if (const std::size_t plus = clause.find('+'); plus != std::string_view::npos) {
    // What follows the tag may be part of an address, and is never shown.
    std::string_view tag = trim(clause.substr(plus + 1));
    requirement.build = take(tag, k_name_letters);
  }
  if (contains(std::array{"", "=", "==", "===", "@"}, relation)) {
    requirement.version = version;
  } else if (relation == "~=" && version.size() >= 2) {
    requirement.bounds.push_back({">=", version});
    const Version kept = version.first(version.size() - 2);
    const std::uint32_t next = version.part(version.size() - 2) + 1;
    requirement.bounds.push_back(
        {"<", Version(fmt::format("{}{}{}", kept.str(), kept.empty() ? "" : ".", next))});
  } else if (contains(std::array{"<", "<=", ">", ">=", "!="}, relation)) {
    requirement.bounds.push_back({relation, version});
  } else {
    return false;
  }
  return !version.empty();
}

}  // namespace

bool Bound::admits(const Version& release) const {
  const std::size_t length = std::max(release.size(), version.size());
  std::strong_ordering order = std::strong_ordering::equal;
  for (std::size_t index = 0; index < length && order == 0; ++index) {
    order = release.part(index) <=> version.part(index);
  }
  if (relation.starts_with('>')) {
    return order > 0 || (relation == ">=" && (order == 0 || version.starts_with(release)));
  }
  return relation == "!=" ? !release.starts_with(version)
                          : order < 0 || (relation == "<=" && order == 0);
}

std::optional<PipRequirement> parse_requirement(std::string_view text) {
  const std::string lower = lowercase(trim(text.substr(0, text.find(';'))));
  std::string_view rest = lower;
  const std::string name = take(rest, k_name_letters);
  PipRequirement requirement{replace_all(replace_all(name, "_", "-"), ".", "-")};
  if (consume(rest, "[")) {
    const std::size_t end = rest.find(']');
    if (end == std::string_view::npos) {
      return std::nullopt;
    }
    requirement.extras = split_list(replace_all(rest.substr(0, end), "_", "-"));
    rest = trim(rest.substr(end + 1));
  }
  for (const std::string& clause : split(replace_all(replace_all(rest, "(", ""), ")", ""), ',')) {
    if (!add_clause(requirement, trim(clause)) || requirement.bounds.size() > k_most_bounds) {
      return std::nullopt;
    }
  }
  return name.empty() ? std::nullopt : std::optional(std::move(requirement));
}

}  // namespace cudaenv
