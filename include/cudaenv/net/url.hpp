#pragma once

#include "cudaenv/base/files.hpp"
#include "cudaenv/base/url.hpp"

namespace cudaenv {

/// As it is written, with its leading slash; empty if `url` is no address.
std::string path_of(const Url& url);
/// `url` with `base` in place of its scheme and host.
Url rebase_url(const Url& url, const Url& base);
/// The scheme of the address that a link on the page `from` leads to.
std::string scheme_of(const std::string& link, const std::string& from);
std::string file_url(const Path& absolute);
/// The file that a file:// address names. A blank, `#` or `?` in it is a part of the name.
std::optional<Path> local_path(const Url& url);

}  // namespace cudaenv
