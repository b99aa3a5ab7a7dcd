#pragma once

#include <optional>
#include <string>

#include "cudaenv/base/files.hpp"

namespace cudaenv {

/// The address without its user name and password, fit for messages and files.
std::string without_credentials(const std::string& url);

/// `url` with `base` in place of its scheme and host.
std::string rebase_url(const std::string& url, const std::string& base);

/// The file that a file:// address names.
std::optional<Path> local_path(const std::string& url);

/// The last part of the path.
std::string file_name_of(const std::string& url);

}  // namespace cudaenv
