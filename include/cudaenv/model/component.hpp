#pragma once

#include "cudaenv/base/text.hpp"

namespace cudaenv {

/// Explained in data/components.txt.
enum class Role : std::uint8_t { core, compiler, library, tool, extra, optional, driver };

struct Component {
  std::string name;
  Role role = Role::extra;
  std::string description{};
  Strings conda_names{};
  Strings file_patterns{};
  Strings other_words{};
  std::string formerly{};
  Strings needs{};
  Strings header_starts{};
  Strings sonames{};
  std::string wheel_folder{};
  std::string only_for{};  ///< "linux" or "windows".
};

const std::vector<Component>& known_components();
/// Those that a runfile or conda-forge may have.
std::vector<Component> linux_components();

/// A component's name without `cuda_` or `lib`.
std::string stem_of(const std::string& name);
/// The same, without what distributions and linkers add: libcublas-dev, cufft_static.
std::string bare_stem(const std::string& word);

/// The known component that has this name, with or without `cuda_` and `lib`, or this description.
const Component* recognise_component(const std::string& name, const std::string& description = {});

/// The known component that a path such as `lib/libcublas.so` belongs to.
const Component* owner_of(const std::string& flat_path);

/// The known component that people mean by a library, a package or a header: `cublasLt`,
/// `cublas-dev`, `thrust/sort.h`.
const Component* component_meant_by(const std::string& word);

/// Whether a word of the user's means this component: as above, or `nsight` for all of Nsight.
bool names_component(const std::string& word, const std::string& component);
/// The same for a release's components, where a former one stands in for one that it lacks.
Strings components_named(const std::string& word, const Strings& components);
inline bool names_any(const std::string& word, const Strings& components) {
  return !components_named(word, components).empty();
}

/// Whether it asks for one component's static libraries, as `cufft_static` does.
bool is_static_word(const std::string& word);

}  // namespace cudaenv
