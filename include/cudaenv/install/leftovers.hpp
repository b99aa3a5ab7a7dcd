#pragma once

#include "cudaenv/catalog/source.hpp"
namespace cudaenv {

// Neither function touches what a running cudaenv is using, or follows a link out of the root.

/// Finishes or clears what killed runs have left. `forget` is called for each install whose
/// removal was cut short.
void recover_root(const Root& root, const std::function<void(const Install&)>& forget,
                  Reporter& reporter);

std::vector<Leftover> find_leftovers(const Root& root);

/// Whether the links on the way to `path` all stay inside the root.
bool lies_inside(const Root& root, const Path& path);

/// The size of the files below `path`, without following links.
std::uint64_t size_of_tree(const Path& path);

}  // namespace cudaenv
