#pragma once

#include "cudaenv/catalog/source.hpp"
#include "cudaenv/net/download.hpp"

namespace cudaenv {

/// Fetches `archive` into `partial` while `consume` reads it, and returns its sha256. A file with
/// the wrong hash is fetched and consumed once more, and then refused.
std::string download_checked(
    const Archive& archive, const Path& partial, const Network& network, Reporter& reporter,
    const std::function<void(ByteSource&)>& consume,
    const Download::Observer& pace = [](auto...) {});

/// Streams the archives to `receiver`, several at once, and notes the hash that each had.
void download_all(std::vector<Archive>& archives, const Receiver& receiver, const Network& network,
                  Reporter& reporter);

}  // namespace cudaenv
