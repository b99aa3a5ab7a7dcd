#pragma once

#include <functional>

#include "cudaenv/base/reporter.hpp"
#include "cudaenv/catalog/plan.hpp"
#include "cudaenv/net/network.hpp"

namespace cudaenv {

/// What is done with an archive while it arrives.
struct Consumer {
  std::function<void(ByteSource&)> consume = [](ByteSource& /*bytes*/) {};
  /// Told before each block how many bytes are read and how many more lie ready; may hold the
  /// reader back.
  std::function<void(std::uint64_t, std::uint64_t)> pace = [](std::uint64_t /*done*/,
                                                              std::uint64_t /*ready*/) {};
};

/// Fetches `archive` into `partial` while `consumer` reads it, and returns its sha256. A file with
/// the wrong hash is fetched and consumed once more, and then refused.
std::string download_checked(const Archive& archive, const Path& partial, const Network& network,
                             Reporter& reporter, const Consumer& consumer);

}  // namespace cudaenv
