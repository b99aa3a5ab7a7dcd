#include "cudaenv/catalog/checked_download.hpp"

#include <numeric>

#include "cudaenv/base/parallel.hpp"
#include "cudaenv/catalog/decoder_turns.hpp"
#include "cudaenv/net/http_request.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv {
namespace {

std::string consume_and_hash(Download& download, const Archive& archive,
                             const std::function<void(ByteSource&)>& consume) {
  try {
    consume(download);
  } catch (const Error& error) {
    if (error.is_out_of_reach()) {
      throw error.with_hint("run the command again, and the download resumes where it stopped");
    }
    if (error.is(k_not_found) && error.hints().empty()) {
      throw error.with_hint("a mirror has only the components that `cudaenv mirror` was given");
    }
    if (download.broken() || error.is(k_interrupted) || error.is(k_storage)) {
      throw;
    }
    // Wrong bytes explain any fault in them, and fetching again may mend it.
    if (std::string sha256 = download.finish(); !archive.accepts(sha256)) {
      return sha256;
    }
    throw error.in(archive.file_name());
  }
  return download.finish();
}

}  // namespace

std::string download_checked(const Archive& archive, const Path& partial, const Network& network,
                             Reporter& reporter, const std::function<void(ByteSource&)>& consume,
                             const Download::Observer& pace) {
  // With no hash, nothing would tell whether an earlier part is of the same file.
  if (archive.sha256.empty()) {
    fs::remove(partial);
  }
  std::string received;
  for (int attempt = 0; attempt < 2; ++attempt) {
    Download download(network, archive.url, archive.size, partial, [&](auto done, bool has_more) {
      reporter.progress(archive.component, done, archive.size);
      pace(done, has_more);
    });
    received = consume_and_hash(download, archive, consume);
    if (archive.accepts(received)) {
      reporter.finished(archive.component);
      return received;
    }
    fs::remove(partial);
  }
  throw Error(k_wrong_hash, "{} has the wrong sha256, after two downloads", archive.url.redacted())
      .with_details({"expected " + archive.sha256, "received " + received})
      .with_hint("the server or a proxy has a damaged or changed file; nothing was installed")
      .with_hint("try again later, or tell whoever runs the server");
}

void download_all(std::vector<Archive>& archives, const Receiver& receiver, const Network& network,
                  Reporter& reporter) {
  std::vector<std::size_t> largest_first(archives.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::ranges::sort(largest_first, std::greater(),
                    [&](auto index) { return archives[index].size; });
  const KeptConnections connections;
  DecoderTurns turns(archives.size(), receiver.cores);
  in_parallel(archives.size(), std::max(receiver.cores, 3U), [&](std::size_t turn) {
    const std::size_t index = largest_first[turn];
    Archive& archive = archives[index];
    archive.sha256 = download_checked(
        archive, receiver.downloads / fmt::format("{}-{}.part", archive.component, archive.sha256),
        network, reporter, [&](ByteSource& bytes) { receiver.take_stream(index, bytes); },
        [&](std::uint64_t done, bool has_more) {
          turns.await_turn(index, std::max(archive.size.value_or(0), done) - done, has_more);
        });
  });
}

}  // namespace cudaenv
