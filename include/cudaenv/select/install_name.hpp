#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cudaenv/select/version.hpp"

namespace cudaenv {

/// Whose files a tree holds, from the least to the most preferred.
enum class Provenance : std::uint8_t { linked, conda, nvidia };

/// The name of a folder under versions/: `12.4.1`, `12.4-conda`, `9.10.2-cuda12`. It holds all
/// that selection needs, so selecting reads no file of an install.
struct InstallName {
  Version version;
  Version cuda{};  ///< The toolkits that a library's build serves, as a prefix: 12, or 10.2.
  Provenance provenance = Provenance::nvidia;

  static std::optional<InstallName> parse(std::string_view text);
  std::string str() const;
  bool serves(const Version& toolkit) const { return toolkit.agrees_with(cuda); }

  bool operator==(const InstallName&) const = default;
};

}  // namespace cudaenv
