#pragma once

#include "cudaenv/base/os/host.hpp"

namespace cudaenv {

/// Calls `work` with each index below `count`, in order, on up to `threads` threads. The first
/// failure stops the others at their next `throw_if_interrupted`, and is thrown here.
void in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work);

/// As `consume(source)`, but on two threads: this one reads `source`, a little ahead of another
/// that consumes. A failure of either stops both, and is thrown here.
void read_ahead(ByteSource& source, const std::function<void(ByteSource&)>& consume);

}  // namespace cudaenv
