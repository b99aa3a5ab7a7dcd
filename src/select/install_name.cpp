#include "cudaenv/select/install_name.hpp"

#include "cudaenv/base/text.hpp"

namespace cudaenv {

std::optional<InstallName> InstallName::parse(std::string_view text) {
  Strings pieces = split(text, '-');
  const auto version = Version::parse(pieces.empty() ? "" : pieces.front());
  if (!version) {
    return std::nullopt;
  }
  InstallName name{*version};
  if (pieces.back() == "conda" || pieces.back() == "linked") {
    name.provenance = pieces.back() == "conda" ? Provenance::conda : Provenance::linked;
    pieces.pop_back();
  }
  if (pieces.size() == 2 && pieces.back().starts_with("cuda")) {
    name.cuda = Version::parse(pieces.back().substr(4)).value_or(Version());
  }
  return name.str() == text ? std::optional(name) : std::nullopt;
}

std::string InstallName::str() const {
  std::string text = version.str();
  if (!cuda.empty()) {
    text += "-cuda" + cuda.str();
  }
  if (provenance != Provenance::nvidia) {
    text += provenance == Provenance::conda ? "-conda" : "-linked";
  }
  return text;
}

}  // namespace cudaenv
