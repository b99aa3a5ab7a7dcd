#pragma once

#include "cudaenv/base/reporter.hpp"
#include "cudaenv/store/root.hpp"

namespace cudaenv {

// NVIDIA's guides have people copy cuDNN into a toolkit. Such files are never deleted.

/// The files and links in a tree that cudaenv has not put there, or that have been changed since.
/// None if its list is missing.
Strings added_files(const Path& tree);
/// "include/cudnn.h and 14 more files".
std::string describe_files(const Strings& names);

/// Links or copies them from `tree` into another, and returns those whose name another file has
/// there.
Strings carry_over(const Strings& names, const Path& tree, const Path& into);
/// Those of them that `other` has with another content.
Strings clashing_files(const Strings& names, const Path& tree, const Path& other);
/// Copies them from an install into a new folder below the root's `kept`, and says so.
void set_aside(const Strings& names, const Install& install, const Root& root, Reporter& reporter);

}  // namespace cudaenv
