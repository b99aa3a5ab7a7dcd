#pragma once

#include "cudaenv/store/root.hpp"

namespace cudaenv {

// NVIDIA's zips keep these in other folders from one release to the next.

/// The folders of an install that hold DLLs or programs, with `bin` last.
std::vector<Path> dll_folders(const Path& prefix);
/// The first DLL whose name starts with `stem`, such as cudnn64_9.dll; empty if there is none.
Path find_dll(const Path& prefix, const std::string& stem);
/// Where its .lib files are.
Path link_folder(const Path& prefix);

}  // namespace cudaenv
