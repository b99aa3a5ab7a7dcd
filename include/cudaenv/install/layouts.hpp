#pragma once

#include "cudaenv/install/member_filter.hpp"
#include "cudaenv/model/platform.hpp"

namespace cudaenv {

inline constexpr const char* k_licence_folder = "licenses";

using Placement = std::optional<std::string>;

/// A path as its first part and the rest; the rest keeps its slash, or is empty.
struct Head {
  explicit Head(const std::string& path)
      : first(path.substr(0, path.find('/'))), rest(path.substr(first.size())) {}

  std::string tail() const { return rest.empty() ? "" : rest.substr(1); }

  std::string first;
  std::string rest;
};

bool is_licence_name(const std::string& name);
/// Every archive has a licence of its own at the top, so each gets a folder.
std::string licence_path(const std::string& component, const std::string& name);

/// A flat toolkit's `include` and `lib` belong below targets/, where nvcc and Meson look.
Placement place_in_toolkit(const std::string& path, const Platform& platform);

/// Where the members of a toolkit's redist archive or conda package go.
Layout component_layout(const Archive& archive, const Platform& platform);

/// Below `usr`. Debian spreads the rest of the toolkit over the usual folders.
inline constexpr const char* k_debian_home = "lib/nvidia-cuda-toolkit";

/// The `usr` folder of Debian's packages, installed or unpacked, if `folder` is that or holds it.
std::optional<Path> debian_usr(const Path& folder);

/// Where a path below `usr` stands in a toolkit of NVIDIA's; nowhere, if it is no part of one.
Placement from_debian(const std::string& path, const Platform& platform);

/// Debian's own profile names system folders, and makes nvcc ignore the tree that it stands in.
void write_debian_profile(const Path& tree);

/// Unpacks a runfile of any era, or a patch, into the standard tree. Nested runfiles are read from
/// the same stream; the driver and the installer are passed over. Returns the names of the nested
/// toolkit runfiles, which hold its version.
Strings unpack_runfile(ByteSource& file, UnpackLimits& limits, TreeWriter& writer,
                       MemberFilter& filter, const Platform& platform);

/// The layout for a folder that is a toolkit's root.
Layout toolkit_root_layout(MemberFilter& filter, const Platform& platform);

}  // namespace cudaenv
