#include "cudaenv/model/owners.hpp"

#include "cudaenv/model/component.hpp"
#include "cudaenv/model/package.hpp"

namespace cudaenv {

std::string_view owner_of_include(std::string_view header) {
  if (header.find_first_of("cdnNt") != 0) {
    return {};
  }
  const auto starts_it = [&](const std::string& start) { return header.starts_with(start); };
  for (const Package& library : library_packages()) {
    if (std::ranges::any_of(library.file_stems, starts_it)) {
      return library.name;
    }
  }
  for (const Component& component : known_components()) {
    if (std::ranges::any_of(component.header_starts, starts_it)) {
      return component.name;
    }
  }
  return {};
}

std::string owner_of_library(const std::string& word) {
  if (!word.starts_with("cu") && !word.starts_with('n')) {
    return {};
  }
  for (const Package& library : library_packages()) {
    for (const std::string& stem : library.file_stems) {
      if (contains(Strings{stem, stem + "_static"}, word, lowercase)) {
        return library.name;
      }
    }
  }
  const Component* component =
      word.find_first_of("./") == std::string::npos ? component_meant_by(word) : nullptr;
  return component != nullptr && !component->header_starts.empty() ? component->name : "";
}

}  // namespace cudaenv
