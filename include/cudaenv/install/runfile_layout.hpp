#pragma once

#include "cudaenv/install/layouts.hpp"
#include "cudaenv/install/sieve.hpp"

namespace cudaenv {

/// Unpacks a runfile of any era, or a patch, into the standard tree. Nested runfiles are read from
/// the same stream; the driver and the installer are passed over. Returns the names of the nested
/// toolkit runfiles, which hold its version.
Strings unpack_runfile(ByteSource& file, Allowance& allowance, TreeWriter& writer, Sieve& sieve,
                       const Platform& platform);

/// The layout for a folder that is a toolkit's root.
Layout toolkit_root_layout(Sieve& sieve, const Platform& platform);

}  // namespace cudaenv
