#include "cudaenv/net/network.hpp"

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/net/http_request.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_text_limit = std::size_t{16} * 1024 * 1024;
constexpr std::chrono::milliseconds k_first_backoff(250);
constexpr std::chrono::milliseconds k_longest_wait(60'000);
constexpr std::chrono::seconds k_noticeable_wait(2);
constexpr int k_most_requests = 200;

class ResumingTransfer final : public ByteSource {
 public:
  ResumingTransfer(Url url, std::uint64_t offset, const Variables& variables, Reporter& reporter)
      : m_url(std::move(url)), m_wanted(offset), m_variables(&variables), m_reporter(&reporter) {
    request(offset);
  }

  /// Waits for the server's answer, and goes on from wherever that begins: the offset, or 0.
  std::uint64_t settle_start() {
    await_bytes();
    return m_wanted = m_request->position();
  }

  std::size_t read(std::span<char> buffer) override {
    while (await_bytes()) {
      // A server that has started again sends what the reader has had already.
      const std::uint64_t repeated = m_wanted - m_request->position();
      if (repeated == 0) {
        const std::size_t count = m_request->read(buffer);
        m_wanted += count;
        m_failures_in_a_row = 0;
        return count;
      }
      m_request->read(buffer.first(std::min<std::uint64_t>(buffer.size(), repeated)));
    }
    return 0;
  }

  std::optional<std::uint64_t> total_size() const { return m_request->total_size(); }

 private:
  void request(std::uint64_t offset) {
    m_reporter->detail(fmt::format("GET {} from byte {}", m_url.redacted(), offset));
    m_request = std::make_unique<HttpRequest>(m_url, offset, *m_variables);
    ++m_requests;
  }

  /// False at the end of the file.
  bool await_bytes() {
    while (!m_request->await_bytes()) {
      const auto failure = m_request->failure();
      if (!failure) {
        return false;
      }
      if (failure->range_refused) {
        request(0);
      } else {
        retry_after(*failure);
      }
    }
    return true;
  }

  void retry_after(const HttpFailure& failure) {
    if (m_failures_in_a_row >= failure.retries || m_requests >= k_most_requests) {
      throw Error(failure.error);
    }
    const auto wait = std::clamp<std::chrono::milliseconds>(
        failure.retry_after, k_first_backoff * (1 << m_failures_in_a_row++), k_longest_wait);
    const std::string message = fmt::format("{}; trying again in {} s", failure.error.what(),
                                            static_cast<double>(wait.count()) / 1000);
    if (wait >= k_noticeable_wait) {
      m_reporter->note(message);
    } else {
      m_reporter->detail(message);
    }
    pause_for(wait);
    request(m_wanted);
  }

  Url m_url;
  std::uint64_t m_wanted;  ///< The place in the file of the reader's next byte.
  const Variables* m_variables;
  Reporter* m_reporter;
  std::unique_ptr<HttpRequest> m_request;
  int m_requests = 0;
  int m_failures_in_a_row = 0;
};

void require_local_file(const Path& file) {
  if (!is_file(file)) {
    throw Error(k_not_found, "cannot read {}: there is no such file", file.string())
        .with_hint("add it to the mirror with `cudaenv mirror`, or use a release that it has");
  }
}

}  // namespace

Network::Network(Variables variables, Reporter& reporter)
    : m_variables(std::move(variables)), m_reporter(&reporter) {}

std::unique_ptr<ByteSource> Network::open(const Url& url) const {
  if (const auto path = local_path(url)) {
    require_local_file(*path);
    return std::make_unique<File>(*path);
  }
  return std::make_unique<ResumingTransfer>(url, 0, m_variables, *m_reporter);
}

Network::Rest Network::resume(const Url& url, std::uint64_t offset) const {
  auto transfer = std::make_unique<ResumingTransfer>(url, offset, m_variables, *m_reporter);
  const std::uint64_t start = transfer->settle_start();
  return {std::move(transfer), start};
}

std::optional<std::string> Network::fetch_text(const Url& url) const {
  if (const auto path = local_path(url); path && is_folder(*path)) {
    return join(list_directory(*path), "\n");
  }
  try {
    std::string text = open(url)->read_up_to(k_text_limit + 1);
    if (text.size() > k_text_limit) {
      throw Error(k_bad_manifest, "cannot use {}: it is larger than {} MiB", url.redacted(),
                  k_text_limit >> 20U)
          .with_hint("a manifest is far smaller; check what the server keeps at that address");
    }
    return text;
  } catch (const Error& error) {
    if (error.is(k_not_found)) {
      return std::nullopt;
    }
    throw;
  }
}

// A GET that is dropped after its first byte, since not every server and proxy answers HEAD.
std::optional<std::uint64_t> Network::size_of(const Url& url) const {
  if (const auto path = local_path(url)) {
    require_local_file(*path);
    return fs::file_size(*path);
  }
  ResumingTransfer transfer(url, 0, m_variables, *m_reporter);
  transfer.read_up_to(1);
  return transfer.total_size();
}

}  // namespace cudaenv
