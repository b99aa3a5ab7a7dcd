#pragma once

#include "cudaenv/archive/tree_writer.hpp"
#include "cudaenv/model/plan.hpp"
#include "cudaenv/model/platform.hpp"

namespace cudaenv {

inline constexpr const char* k_licence_folder = "licenses";

using Placement = std::optional<std::string>;

/// A path as its first part and the rest; the rest keeps its slash, or is empty.
struct Head {
  explicit Head(const std::string& path)
      : first(path.substr(0, path.find('/'))), rest(path.substr(first.size())) {}

  std::string tail() const { return rest.empty() ? "" : rest.substr(1); }

  std::string first;
  std::string rest;
};

bool is_licence_name(const std::string& name);
/// Every archive has a licence of its own at the top, so each gets a folder.
std::string licence_path(const std::string& component, const std::string& name);

/// A flat toolkit's `include` and `lib` belong below targets/, where nvcc and Meson look.
Placement place_in_toolkit(const std::string& path, const Platform& platform);

/// Where the members of a toolkit's redist archive or conda package go.
Layout component_layout(const Archive& archive, const Platform& platform);

}  // namespace cudaenv
