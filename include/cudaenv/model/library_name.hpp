#pragma once

#include "cudaenv/model/component.hpp"
#include "cudaenv/model/version.hpp"

namespace cudaenv {

/// What the name of a shared library or a DLL says.
struct LibraryName {
  std::string owner;  ///< The component or the library; empty if it is not NVIDIA's.
  Version number;
};

LibraryName read_library_name(std::string_view name);

/// By the look of the name alone, which is quicker. The driver's libraries count.
bool is_nvidia_library(const std::string& name);
bool is_driver_library(const std::string& name);

/// The toolkits whose library has this number; none where it does not tell.
std::vector<Version> toolkits_with(const Component& component, const Version& number);
/// The same for the name of a file, which tells nothing unless it is a component's.
std::vector<Version> toolkits_with(const std::string& library);

}  // namespace cudaenv
