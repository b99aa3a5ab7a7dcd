#include "cudaenv/net/network.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/net/http_request.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_text_limit = std::size_t{16} * 1024 * 1024;
constexpr std::chrono::milliseconds k_first_backoff(250);
constexpr std::chrono::milliseconds k_longest_wait(60'000);
constexpr int k_most_requests = 200;

class ResumingTransfer final : public ByteSource {
 public:
  ResumingTransfer(std::string url, std::uint64_t offset, const Variables& variables,
                   Reporter& reporter)
      : m_url(std::move(url)), m_offset(offset), m_variables(&variables), m_reporter(&reporter) {
    request();
  }

  std::size_t read(std::span<char> buffer) override {
    while (true) {
      if (const std::size_t count = m_request->read(buffer); count > 0) {
        m_offset += count;
        m_failures_in_a_row = 0;
        return count;
      }
      const auto failure = m_request->failure();
      if (!failure) {
        return 0;
      }
      retry_after(*failure);
    }
  }

  std::optional<std::uint64_t> total_size() const { return m_request->total_size(); }

 private:
  void request() {
    m_reporter->detail(fmt::format("GET {} from byte {}", without_credentials(m_url), m_offset));
    m_request = std::make_unique<HttpRequest>(m_url, m_offset, *m_variables);
    ++m_requests;
  }

  void retry_after(const HttpFailure& failure) {
    if (m_failures_in_a_row >= failure.retries || m_requests >= k_most_requests) {
      throw Error(failure.error);
    }
    const auto wait = std::clamp<std::chrono::milliseconds>(
        failure.retry_after, k_first_backoff * (1 << m_failures_in_a_row++), k_longest_wait);
    m_reporter->detail(
        fmt::format("{}; trying again in {} ms", failure.error.what(), wait.count()));
    pause_for(wait);
    request();
  }

  std::string m_url;
  std::uint64_t m_offset;
  const Variables* m_variables;
  Reporter* m_reporter;
  std::unique_ptr<HttpRequest> m_request;
  int m_requests = 0;
  int m_failures_in_a_row = 0;
};

void require_local_file(const Path& file) {
  if (!is_file(file)) {
    throw Error("cannot read {}: there is no such file", file.string()).as(Failure::missing);
  }
}

}  // namespace

Network::Network(Variables variables, Reporter& reporter)
    : m_variables(std::move(variables)), m_reporter(&reporter) {}

std::unique_ptr<ByteSource> Network::open(const std::string& url, std::uint64_t offset) const {
  if (const auto path = local_path(url)) {
    require_local_file(*path);
    auto file = std::make_unique<File>(*path, O_RDONLY);
    ::lseek(file->descriptor(), static_cast<off_t>(offset), SEEK_SET);
    return file;
  }
  return std::make_unique<ResumingTransfer>(url, offset, m_variables, *m_reporter);
}

std::optional<std::string> Network::fetch_text(const std::string& url) const {
  if (const auto path = local_path(url); path && is_folder(*path)) {
    return join(list_directory(*path), "\n");
  }
  try {
    return open(url)->read_up_to(k_text_limit);
  } catch (const Error& error) {
    if (error.failure() == Failure::missing) {
      return std::nullopt;
    }
    throw;
  }
}

// A GET that is dropped after its first byte, since not every server and proxy answers HEAD.
std::optional<std::uint64_t> Network::size_of(const std::string& url) const {
  if (const auto path = local_path(url)) {
    require_local_file(*path);
    return fs::file_size(*path);
  }
  ResumingTransfer transfer(url, 0, m_variables, *m_reporter);
  transfer.read_up_to(1);
  return transfer.total_size();
}

}  // namespace cudaenv
