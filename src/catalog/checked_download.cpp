#include "cudaenv/catalog/checked_download.hpp"

#include "cudaenv/net/download.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv {
namespace {

std::string consume_and_hash(Download& download, const Archive& archive,
                             const std::function<void(ByteSource&)>& consume) {
  try {
    consume(download);
  } catch (const Error& error) {
    if (error.failure() == Failure::unreachable) {
      throw error.with_hint("run the command again; it goes on from where this one stopped");
    }
    if (error.failure() == Failure::missing && error.hints().empty()) {
      throw error.with_hint("a mirror holds only the components that `cudaenv mirror` was given");
    }
    if (download.broken() || error.failure() == Failure::interrupted ||
        error.failure() == Failure::storage) {
      throw;
    }
    // Wrong bytes explain any fault in them, and fetching again may mend it.
    if (std::string sha256 = download.finish(); !archive.accepts(sha256)) {
      return sha256;
    }
    throw error.in(file_name_of(archive.url));
  }
  return download.finish();
}

}  // namespace

std::string download_checked(const Archive& archive, const Path& partial, const Network& network,
                             Reporter& reporter, const Consumer& consumer) {
  // With no hash, nothing would tell whether an earlier part is of the same file.
  if (archive.sha256.empty()) {
    fs::remove(partial);
  }
  std::string received;
  for (int attempt = 0; attempt < 2; ++attempt) {
    Download download(network, archive.url, archive.size, partial,
                      [&](std::uint64_t done, std::uint64_t ready) {
                        consumer.pace(done, ready);
                        reporter.progress(archive.component, done, archive.size);
                      });
    received = consume_and_hash(download, archive, consumer.consume);
    if (archive.accepts(received)) {
      reporter.finished(archive.component);
      return received;
    }
    fs::remove(partial);
  }
  throw Error("{} has the wrong sha256, twice\n  expected {}\n  received {}",
              without_credentials(archive.url), archive.sha256, received)
      .with_hint("the server or a proxy holds a damaged or changed file; nothing was installed")
      .with_hint("try again later, or tell whoever runs it");
}

}  // namespace cudaenv
