#pragma once

#include "cudaenv/base/files.hpp"
#include "cudaenv/model/package.hpp"

namespace cudaenv {

/// The series that an include folder's cuda.h declares.
std::optional<Version> header_version(const Path& include_directory);

/// The number in `#define name number`.
std::optional<std::uint64_t> defined_number(std::string_view header, std::string_view name,
                                            bool follows_aliases = true);

/// The release that a library's headers declare.
std::optional<Version> library_header_version(const Package& library,
                                              const Path& include_directory);

/// The highest version that ends the name of a file `<library>.so.<version>` in a folder.
Version newest_library_version(const Path& folder, const std::string& library);

}  // namespace cudaenv
