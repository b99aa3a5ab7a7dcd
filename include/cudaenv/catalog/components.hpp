#pragma once

#include "cudaenv/model/component_choice.hpp"

namespace cudaenv {

/// Explained in data/components.txt.
enum class Role : std::uint8_t { core, compiler, library, tool, extra, optional, driver };

struct Component {
  std::string name;
  Role role = Role::extra;
  std::string description{};
  Strings conda_names{};
  Strings file_patterns{};
};

const std::vector<Component>& known_components();

/// The known component that has this name, with or without `cuda_` and `lib`, or this description.
const Component* recognise_component(const std::string& name, const std::string& description = {});

/// The known component that a path such as `lib/libcublas.so` belongs to.
const Component* owner_of(const std::string& flat_path);

/// Whether a word of the user's means this component: `cublas`, or `nsight` for all of Nsight.
bool names_component(const std::string& word, const std::string& component);

/// The names of the `offered` components that `choice` asks for. Throws where it names something
/// that `release` does not have, or driver software.
Strings choose_components(const std::vector<Component>& offered, const ComponentChoice& choice,
                          const std::string& release);

}  // namespace cudaenv
