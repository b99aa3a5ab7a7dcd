#include "cudaenv/net/url.hpp"

#include <curl/curl.h>

#include <memory>

namespace cudaenv {
namespace {

std::size_t host_start(const std::string& url) {
  const std::size_t mark = url.find("://");
  return mark == std::string::npos ? 0 : mark + 3;
}

std::size_t path_start(const std::string& url) {
  return std::min(url.find('/', host_start(url)), url.size());
}

}  // namespace

std::string without_credentials(const std::string& url) {
  const std::size_t at = url.rfind('@', path_start(url));
  return at == std::string::npos ? url : url.substr(0, host_start(url)) + url.substr(at + 1);
}

std::string rebase_url(const std::string& url, const std::string& base) {
  const std::size_t kept = base.size() - (base.ends_with('/') ? 1 : 0);
  return base.substr(0, kept) + url.substr(path_start(url));
}

std::optional<Path> local_path(const std::string& url) {
  if (!url.starts_with("file://")) {
    return std::nullopt;
  }
  const std::string encoded = url.substr(path_start(url));
  const std::unique_ptr<char, void (*)(void*)> decoded(
      curl_easy_unescape(nullptr, encoded.c_str(), 0, nullptr), curl_free);
  return Path(decoded ? decoded.get() : "");
}

std::string file_name_of(const std::string& url) { return url.substr(url.rfind('/') + 1); }

}  // namespace cudaenv
