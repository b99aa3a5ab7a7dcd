#include "cudaenv/model/install_name.hpp"

namespace cudaenv {

std::optional<InstallName> InstallName::parse(std::string_view text) {
  Strings pieces = split(text, '-');
  const auto version = Version::parse(pieces.empty() ? "" : pieces.front());
  if (!version) {
    return std::nullopt;
  }
  InstallName name{*version};
  if (const Origin* origin = find_by(k_origins, "-" + pieces.back(), &Origin::suffix)) {
    name.provenance = static_cast<Provenance>(origin - k_origins.data());
    pieces.pop_back();
  }
  if (pieces.size() == 2 && pieces.back().starts_with("cuda")) {
    name.cuda = Version::parse(pieces.back().substr(4)).value_or(Version());
  }
  return name.str() == text ? std::optional(name) : std::nullopt;
}

std::string InstallName::str() const {
  return (version.str() + (cuda.empty() ? "" : "-cuda" + cuda.str())).append(origin().suffix);
}

}  // namespace cudaenv
