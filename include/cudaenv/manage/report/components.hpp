#pragma once

#include "cudaenv/manage/world.hpp"

namespace cudaenv {

struct ListedComponent {
  std::string name;
  std::optional<std::uint64_t> size;  ///< Of its download.
  Profile profile;                    ///< The smallest that has it.
  bool is_installed;
};

struct ComponentList {
  Plan release;
  std::vector<ListedComponent> components{};
};

/// Of the install that the words name, else of that release; with none, of the selected toolkit.
ComponentList list_components(const Strings& words, const std::string& source, const World& world);

}  // namespace cudaenv
