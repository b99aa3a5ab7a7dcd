#pragma once

#include "cudaenv/base/byte_source.hpp"

namespace cudaenv {

/// As `consume(source)`, but on two threads: this one reads `source`, a little ahead of another
/// that consumes. A failure of either stops both, and is thrown here.
void read_ahead(ByteSource& source, const std::function<void(ByteSource&)>& consume);

}  // namespace cudaenv
