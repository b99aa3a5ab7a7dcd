#include "cudaenv/model/version.hpp"

#include <tuple>

#include "cudaenv/base/error.hpp"

namespace cudaenv {

Version::Version(std::string_view text) {
  auto parsed = parse(text);
  if (!parsed) {
    throw Error(k_bad_file, "{} is not a version", excerpt(text))
        .with_hint("write numbers and dots: 12.4");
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
  version.m_parts.reserve(4);
  for (std::size_t start = 0; start <= text.size();) {
    const std::string_view digits = text.substr(start, text.find('.', start) - start);
    start += digits.size() + 1;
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

std::optional<Version> nearest_version(const Version& wanted, std::vector<Version> known) {
  for (Version& version : known) {
    version = version.first(std::max<std::size_t>(wanted.size(), 2));
    if (replace_all(version.str(), ".", "") == replace_all(wanted.str(), ".", "") &&
        version != wanted) {
      return version;
    }
  }
  std::erase_if(known, [&](const Version& version) {
    return version.part(0) != wanted.part(0) || version.agrees_with(wanted);
  });
  const auto distance = [&](const Version& version) {
    const auto gap = [&](std::size_t index) {
      return std::abs(std::int64_t{version.part(index)} - wanted.part(index));
    };
    return std::tuple(gap(1), gap(2), version > wanted);
  };
  return known.empty() ? std::nullopt : std::optional(std::ranges::min(known, {}, distance));
}

Strings to_strings(const std::vector<Version>& versions) {
  return collect(versions, &Version::str);
}

Version leading_version(std::string_view text) {
  text = text.substr(0, text.find_first_not_of("0123456789."));
  return Version::parse(text.substr(0, text.find_last_not_of('.') + 1)).value_or(Version());
}

std::optional<Version> version_after(std::string_view text, std::string_view lead,
                                     std::size_t fewest_numbers) {
  for (auto at = text.find(lead); at != std::string_view::npos; at = text.find(lead, at + 1)) {
    if (Version version = leading_version(text.substr(at + lead.size()));
        version.size() >= fewest_numbers) {
      return version;
    }
  }
  return std::nullopt;
}

Version cuda_of_tag(const Version& number) {
  constexpr std::uint32_t k_cuda_6 = 60;
  const std::uint32_t digits = number.part(0);
  return digits < k_cuda_6 ? number : Version(fmt::format("{}.{}", digits / 10, digits % 10));
}

}  // namespace cudaenv
