#include "cudaenv/net/http_request.hpp"

#include <curl/curl.h>

#include <mutex>

#include "cudaenv/base/interrupt.hpp"
#include "cudaenv/net/url.hpp"

namespace cudaenv {
namespace {

constexpr long k_connect_seconds = 15;
constexpr std::uint64_t k_stall_seconds = 30;
constexpr int k_retries = 5;
/// On a fast link libcurl hands over up to a hundred of these before it returns.
constexpr long k_buffer_bytes = 65536;

void initialise_curl() {
  static const CURLcode k_result = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (k_result != CURLE_OK) {
    throw Error(k_system, "cannot start libcurl: {}", curl_easy_strerror(k_result));
  }
}

/// A bundled libcurl was built to look in a folder that no user's machine has.
void trust_the_hosts_authorities(CURL* easy) {
#if LIBCURL_VERSION_NUM >= 0x075400
  const char* built_in = nullptr;
  curl_easy_getinfo(easy, CURLINFO_CAINFO, &built_in);
  if (built_in == nullptr || is_file(built_in)) {
    return;
  }
  constexpr std::array k_bundles{"/etc/ssl/certs/ca-certificates.crt",  // Debian, Ubuntu, Arch
                                 "/etc/pki/tls/certs/ca-bundle.crt",    // Red Hat and its kin
                                 "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora
                                 "/etc/ssl/ca-bundle.pem",                             // SUSE
                                 "/etc/ssl/cert.pem"};
  const auto* found = find_first(k_bundles, [](const char* file) { return is_file(file); });
  curl_easy_setopt(easy, CURLOPT_CAINFO, found != nullptr ? *found : nullptr);
  curl_easy_setopt(easy, CURLOPT_CAPATH, "/etc/ssl/certs");
#else
  (void)easy;
#endif
}

// libcurl reads the proxy variables by itself, but leaves these to the program.
void trust_as_curl_does(CURL* easy, const Variables& variables) {
  const auto pass = [&](const char* name, CURLoption option) {
    if (const std::string value = value_of(variables, name); !value.empty()) {
      curl_easy_setopt(easy, option, value.c_str());
    }
  };
  trust_the_hosts_authorities(easy);
  pass("SSL_CERT_DIR", CURLOPT_CAPATH);
  pass("SSL_CERT_FILE", CURLOPT_CAINFO);
  pass("CURL_CA_BUNDLE", CURLOPT_CAINFO);
#if LIBCURL_VERSION_NUM >= 0x074600
  // Windows alone asks for revocation lists, which a company's proxy often cannot give.
  curl_easy_setopt(easy, CURLOPT_SSL_OPTIONS, static_cast<long>(CURLSSLOPT_REVOKE_BEST_EFFORT));
#endif
  curl_easy_setopt(easy, CURLOPT_NETRC, static_cast<long>(CURL_NETRC_OPTIONAL));
}

long stall_seconds(const Variables& variables) {
  constexpr std::uint64_t k_an_hour = 3600;
  const std::string given = value_of(variables, "CUDAENV_TIMEOUT");
  const std::uint64_t seconds = given.empty() ? k_stall_seconds : parse_number(given).value_or(0);
  if (seconds == 0 || seconds > k_an_hour) {
    throw Error(k_bad_setting, "CUDAENV_TIMEOUT: {} is not a time", excerpt(given))
        .with_hint("give it as a number of seconds, from 1 to {}", k_an_hour);
  }
  return static_cast<long>(seconds);
}

/// A chain that starts with http and goes by way of https is left to `on_header`.
void limit_redirects(CURL* easy, const Url& url) {
  const bool encrypted = url.unredacted().starts_with("https:");
#if LIBCURL_VERSION_NUM >= 0x075500
  curl_easy_setopt(easy, CURLOPT_REDIR_PROTOCOLS_STR, encrypted ? "https" : "http,https");
#else
  curl_easy_setopt(easy, CURLOPT_REDIR_PROTOCOLS,
                   static_cast<long>(CURLPROTO_HTTPS | (encrypted ? 0 : CURLPROTO_HTTP)));
#endif
}

int retries_for(CURLcode result) {
  switch (result) {
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM: return k_retries;
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR: return 1;
    default: return 0;
  }
}

using Connections = std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)>;

struct IdleConnections {
  std::mutex mutex;
  int keepers = 0;
  std::vector<Connections> all;
};

IdleConnections& idle_connections() {
  static IdleConnections idle;
  return idle;
}

Connections take_connections() {
  IdleConnections& idle = idle_connections();
  const std::scoped_lock lock(idle.mutex);
  if (idle.all.empty()) {
    return {curl_multi_init(), curl_multi_cleanup};
  }
  Connections last = std::move(idle.all.back());
  idle.all.pop_back();
  return last;
}

}  // namespace

KeptConnections::KeptConnections() {
  const std::scoped_lock lock(idle_connections().mutex);
  ++idle_connections().keepers;
}

KeptConnections::~KeptConnections() {
  const std::scoped_lock lock(idle_connections().mutex);
  --idle_connections().keepers;
  idle_connections().all.clear();
}

struct HttpRequest::State {
  Url url;
  std::uint64_t offset = 0;
  Connections multi = take_connections();
  std::unique_ptr<CURL, void (*)(CURL*)> easy{curl_easy_init(), curl_easy_cleanup};
  std::array<char, CURL_ERROR_SIZE> explanation{};
  std::string received;
  std::size_t handed_over = 0;
  std::uint64_t given = 0;
  bool refused_downgrade = false;
  std::optional<CURLcode> result;

  template <typename Value>
  Value info(CURLINFO what) const {
    Value value{};
    curl_easy_getinfo(easy.get(), what, &value);
    return value;
  }

  long status() const { return info<long>(CURLINFO_RESPONSE_CODE); }

  static std::size_t on_body(char* data, std::size_t /*one*/, std::size_t count, void* self) {
    static_cast<State*>(self)->received.append(data, count);
    return count;
  }

  static std::size_t on_header(char* data, std::size_t /*one*/, std::size_t count, void* self) {
    State& state = *static_cast<State*>(self);
    const std::string header = lowercase({data, count});
    std::string_view target = header;
    if (consume(target, "location:")) {
      const std::string current = lowercase(state.info<const char*>(CURLINFO_EFFECTIVE_URL));
      state.refused_downgrade =
          current.starts_with("https:") && scheme_of(std::string(trim(target)), current) != "https";
    }
    return state.refused_downgrade ? 0 : count;
  }

  void advance() {
    int running = 0;
    curl_multi_perform(multi.get(), &running);
    int queued = 0;
    if (const CURLMsg* message = curl_multi_info_read(multi.get(), &queued)) {
      result = message->data.result;
    } else if (received.empty()) {
      curl_multi_poll(multi.get(), nullptr, 0, 100, nullptr);
    }
    throw_if_interrupted();
  }
};

HttpRequest::HttpRequest(const Url& url, std::uint64_t offset, const Variables& variables) {
  initialise_curl();
  m_state = std::make_unique<State>();
  m_state->url = url;
  m_state->offset = offset;
  CURL* easy = m_state->easy.get();
  curl_easy_setopt(easy, CURLOPT_URL, url.unredacted().c_str());
  curl_easy_setopt(easy, CURLOPT_USERAGENT, "cudaenv/" CUDAENV_VERSION_STRING);
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(easy, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(easy, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, k_buffer_bytes);
  curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, k_connect_seconds);
  curl_easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, stall_seconds(variables));
  limit_redirects(easy, url);
  curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, m_state->explanation.data());
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, &State::on_body);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, m_state.get());
  curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, &State::on_header);
  curl_easy_setopt(easy, CURLOPT_HEADERDATA, m_state.get());
  if (offset > 0) {
    curl_easy_setopt(easy, CURLOPT_RANGE, fmt::format("{}-", offset).c_str());
  }
  trust_as_curl_does(easy, variables);
  curl_multi_add_handle(m_state->multi.get(), easy);
}

HttpRequest::~HttpRequest() {
  curl_multi_remove_handle(m_state->multi.get(), m_state->easy.get());
  m_state->easy.reset();
  IdleConnections& idle = idle_connections();
  const std::scoped_lock lock(idle.mutex);
  if (idle.keepers > 0 && m_state->result == CURLE_OK) {
    idle.all.push_back(std::move(m_state->multi));
  }
}

bool HttpRequest::await_bytes() {
  State& state = *m_state;
  if (state.handed_over == state.received.size()) {
    state.received.clear();
    state.handed_over = 0;
    while (state.received.empty() && !state.result) {
      state.advance();
    }
  }
  return !state.received.empty();
}

std::size_t HttpRequest::read(std::span<char> buffer) {
  State& state = *m_state;
  const std::size_t count = state.received.copy(buffer.data(), buffer.size(), state.handed_over);
  state.handed_over += count;
  state.given += count;
  return count;
}

std::uint64_t HttpRequest::position() const {
  return m_state->given + (m_state->status() == 206 ? m_state->offset : 0);
}

std::optional<HttpFailure> HttpRequest::failure() const {
  const State& state = *m_state;
  const CURLcode result = state.result.value_or(CURLE_OK);
  const long status = state.status();
  const std::string url = state.url.redacted();
  if (status == 416 && state.offset > 0) {
    return HttpFailure{.error = Error(k_download_failed, "{} cannot be resumed", url),
                       .range_refused = true};
  }
  if (result == CURLE_OK) {
    return std::nullopt;
  }
  if (state.refused_downgrade) {
    return HttpFailure{
        Error(k_download_failed, "{} redirects from https to an unencrypted address", url)
            .with_hint("ask whoever runs the server to redirect to https")};
  }
  if (result == CURLE_HTTP_RETURNED_ERROR) {
    const bool absent = status == 404 || status == 410;
    const Code code = absent ? k_not_found : status == 403 ? k_forbidden : k_unreachable;
    return HttpFailure{Error(code, "cannot fetch {}: the server answered {}{}", url, status,
                             status == 403 ? ", which may mean a missing file or no access" : ""),
                       status == 408 || status == 429 || status >= 500 ? k_retries : 0,
                       std::chrono::seconds(state.info<curl_off_t>(CURLINFO_RETRY_AFTER))};
  }
  const bool never_connected =
      result == CURLE_OPERATION_TIMEDOUT && state.info<curl_off_t>(CURLINFO_CONNECT_TIME_T) == 0;
  const bool proxy_refused = state.info<long>(CURLINFO_HTTP_CONNECTCODE) >= 400;
  const char* cause =
      state.explanation.front() != '\0' ? state.explanation.data() : curl_easy_strerror(result);
  return HttpFailure{Error(k_unreachable, "cannot fetch {}: {}", url, cause),
                     never_connected || proxy_refused ? 0 : retries_for(result)};
}

std::optional<std::uint64_t> HttpRequest::total_size() const {
  const auto length = m_state->info<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
  if (length < 0) {
    return std::nullopt;
  }
  return static_cast<std::uint64_t>(length) + (m_state->status() == 206 ? m_state->offset : 0);
}

}  // namespace cudaenv
