#pragma once

#include "cudaenv/base/files.hpp"

namespace cudaenv {

/// The address without its user name and password, fit for messages and files.
std::string without_credentials(const std::string& url);
/// As it is written, with its leading slash; empty if `url` is no address.
std::string path_of(const std::string& url);
/// `url` with `base` in place of its scheme and host.
std::string rebase_url(const std::string& url, const std::string& base);
/// The scheme of the address that a link on the page `from` leads to.
std::string scheme_of(const std::string& link, const std::string& from);
std::string file_url(const Path& absolute);
/// The file that a file:// address names. A blank, `#` or `?` in it is a part of the name.
std::optional<Path> local_path(const std::string& url);

}  // namespace cudaenv
