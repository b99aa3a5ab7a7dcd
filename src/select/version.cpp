#include "cudaenv/select/version.hpp"

#include "cudaenv/base/error.hpp"
#include "cudaenv/base/text.hpp"

namespace cudaenv {

Version::Version(std::string_view text) {
  auto parsed = parse(text);
  if (!parsed) {
    throw Error("{} is not a version", excerpt(text)).with_hint("write numbers and dots: 12.4");
  }
  *this = std::move(*parsed);
}

std::optional<Version> Version::parse(std::string_view text) {
  constexpr std::size_t k_longest = 40;
  if (text.empty() || text.size() > k_longest) {
    return std::nullopt;
  }
  Version version;
  version.m_text = text;
  for (const std::string& digits : split(text, '.')) {
    const auto number = parse_number(digits);
    if (!number || *number > UINT32_MAX) {
      return std::nullopt;
    }
    version.m_parts.push_back(static_cast<std::uint32_t>(*number));
  }
  return version;
}

std::uint32_t Version::part(std::size_t index) const { return index < size() ? m_parts[index] : 0; }

Version Version::first(std::size_t count) const {
  if (count >= size()) {
    return *this;
  }
  Strings digits = split(m_text, '.');
  digits.resize(count);
  return parse(join(digits, ".")).value_or(Version());
}

bool Version::starts_with(const Version& prefix) const {
  return prefix.size() <= size() &&
         std::equal(prefix.m_parts.begin(), prefix.m_parts.end(), m_parts.begin());
}

bool Version::agrees_with(const Version& other) const {
  return starts_with(other) || other.starts_with(*this);
}

Strings to_strings(const std::vector<Version>& versions) {
  Strings texts;
  for (const Version& version : versions) {
    texts.push_back(version.str());
  }
  return texts;
}

}  // namespace cudaenv
