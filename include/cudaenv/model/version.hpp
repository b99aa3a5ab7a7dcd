#pragma once

#include <compare>

#include "cudaenv/base/text.hpp"

namespace cudaenv {

/// Numbers joined by dots. They compare as numbers; the text is kept, since drivers' versions have
/// leading zeros. The empty version is a prefix of every other.
class Version {
 public:
  Version() = default;
  /// Throws unless `text` is a version.
  explicit Version(std::string_view text);
  static std::optional<Version> parse(std::string_view text);

  const std::string& str() const { return m_text; }
  std::size_t size() const { return m_parts.size(); }
  bool empty() const { return m_parts.empty(); }
  /// The number at `index`, or 0 past the end.
  std::uint32_t part(std::size_t index) const;

  Version first(std::size_t count) const;
  Version series() const { return first(2); }
  /// By whole numbers: 12.10 does not start with 12.1.
  bool starts_with(const Version& prefix) const;
  /// Whether the two are the same as far as both go.
  bool agrees_with(const Version& other) const;

  bool operator==(const Version& other) const { return m_parts == other.m_parts; }
  std::strong_ordering operator<=>(const Version& other) const { return m_parts <=> other.m_parts; }

 private:
  std::vector<std::uint32_t> m_parts;
  std::string m_text;
};

/// What somebody who asked for `wanted` in vain may have meant: the same digits with other dots,
/// or the closest of its major.
std::optional<Version> nearest_version(const Version& wanted, std::vector<Version> known);

Strings to_strings(const std::vector<Version>& versions);

/// The numbers and dots that `text` starts with; empty if there are none.
Version leading_version(std::string_view text);
/// The first version of at least so many numbers that follows `lead` in `text`.
std::optional<Version> version_after(std::string_view text, std::string_view lead,
                                     std::size_t fewest_numbers = 2);
/// The CUDA that a wheel means by the number after `cu` or `cuda`: 121 is 12.1, 92 is 9.2, and 12
/// is any 12. A version with dots is itself.
Version cuda_of_tag(const Version& number);

}  // namespace cudaenv
