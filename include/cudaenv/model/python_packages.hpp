#pragma once

#include "cudaenv/model/version.hpp"

namespace cudaenv {

/// One `module` of data/python-packages.txt, which explains the fields.
struct PythonModule {
  Strings folders;
  std::string title;
  std::string unless{};
  bool compiles = false;
  Strings components{};
  Strings programs{};
  std::vector<std::pair<Version, Version>> floors{};  ///< A capability, and its oldest toolkit.
  Version ceiling{};
  Version has_ceiling_below{};
  Version same_series_from{};
  std::string ptxas_variable{};
  bool is_without_wheels = false;
  bool is_self_contained = false;
  bool misses_wheels = false;
  Strings optional_files{};
};

const std::vector<PythonModule>& known_modules();
/// Null for a package that needs no more than its files tell.
const PythonModule* module_in(const std::string& folder);

/// What pip compiles against torch.
struct TorchExtension {
  Strings names{};
  Strings builds_with{};
  std::uint64_t memory = 3;  ///< In GB, for one compiler. torch's own headers take this much.
};

/// Null unless this is known to be one, and to have no wheels.
const TorchExtension* find_extension(const std::string& name);
inline bool is_torch_extension(const std::string& name) { return find_extension(name) != nullptr; }

}  // namespace cudaenv
