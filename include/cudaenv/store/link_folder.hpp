#pragma once

#include "cudaenv/store/root.hpp"

namespace cudaenv {

/// The root, and then folders for a user who has none to write in, as with a site's or an image's.
std::vector<Path> writable_folders(const Situation& situation);

/// The target of each link, by its path below the folder.
using Links = std::map<std::string, std::string>;

/// A folder that holds just these links. It is named after them and never changes, so shells and
/// jobs that share one cannot disturb each other. Throws if there is nowhere to write it.
Path folder_of_links(const Links& links, const Situation& situation);

}  // namespace cudaenv
