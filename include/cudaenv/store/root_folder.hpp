#pragma once

#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// The install that a name such as `cuda-12.4.1` in work/ or the downloads belongs to.
std::optional<Install> install_with_stem(const Root& root, const std::string& stem);
/// Whether cudaenv gives such a name to something in work/.
bool is_own_work(const Root& root, const std::string& name);

/// Throws if CUDAENV_ROOT names a folder that has no installs, and has files of somebody else's.
void require_own_folder(const Root& root, const Variables& variables);

}  // namespace cudaenv
