#pragma once

#include "cudaenv/base/text.hpp"

namespace cudaenv {

/// A kind of machine, under the names that each party gives it.
struct Platform {
  std::string name;          ///< In NVIDIA's manifests: linux-x86_64.
  std::string short_name;    ///< As people type it.
  std::string target;        ///< The folder under targets/: x86_64-linux. Windows has none.
  std::string conda_subdir;  ///< Empty where none of conda-forge's CUDA is used.
  std::string debian_triplet;
  std::string default_root;  ///< Below the home folder, which machines of several kinds may share.

  bool is_windows() const { return name.starts_with("windows"); }
};

Strings platform_names();
/// By either name; null if there is none.
const Platform* find_platform(const std::string& typed);

}  // namespace cudaenv
