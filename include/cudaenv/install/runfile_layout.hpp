#pragma once

#include "cudaenv/install/layouts.hpp"
#include "cudaenv/install/member_filter.hpp"

namespace cudaenv {

/// Unpacks a runfile of any era, or a patch, into the standard tree. Nested runfiles are read from
/// the same stream; the driver and the installer are passed over. Returns the names of the nested
/// toolkit runfiles, which hold its version.
Strings unpack_runfile(ByteSource& file, UnpackLimits& limits, TreeWriter& writer,
                       MemberFilter& filter, const Platform& platform);

/// The layout for a folder that is a toolkit's root.
Layout toolkit_root_layout(MemberFilter& filter, const Platform& platform);

}  // namespace cudaenv
