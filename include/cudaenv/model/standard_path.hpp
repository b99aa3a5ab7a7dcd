#pragma once

#include <string_view>

namespace cudaenv {

/// Where NVIDIA's installers put a toolkit, and where many builds look for it.
inline constexpr std::string_view k_standard_path = "/usr/local/cuda";

/// How much of `text` is that path, with any `-X.Y`. It is 0 for another path, and for `compat`
/// below it, which is the system's driver. It calls no library, since the path map uses it too.
constexpr std::size_t length_of_standard_path(std::string_view text) {
  if (!text.starts_with(k_standard_path)) {
    return 0;
  }
  const auto at = [&](std::size_t index) { return index < text.size() ? text[index] : '\0'; };
  const auto is_number = [](char each) { return each >= '0' && each <= '9'; };
  std::size_t length = k_standard_path.size();
  if (at(length) == '-' && is_number(at(length + 1))) {
    for (++length; is_number(at(length)) || at(length) == '.'; ++length) {
    }
  }
  const bool has_ended = length == text.size() || at(length) == '/';
  text.remove_prefix(length);
  return has_ended && text != "/compat" && !text.starts_with("/compat/") ? length : 0;
}

}  // namespace cudaenv
