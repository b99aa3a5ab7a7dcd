#include "cudaenv/net/url.hpp"

#include <curl/curl.h>

#include <memory>

namespace cudaenv {
namespace {

using CurlText = std::unique_ptr<char, void (*)(void*)>;

class Url {
 public:
  /// A null `text` removes the part.
  bool set(CURLUPart part, const char* text) {
    return curl_url_set(m_handle.get(), part, text, CURLU_NON_SUPPORT_SCHEME | CURLU_PATH_AS_IS) ==
           CURLUE_OK;
  }

  std::string get(CURLUPart part) const {
    char* text = nullptr;
    curl_url_get(m_handle.get(), part, &text, 0);
    return text != nullptr ? CurlText(text, curl_free).get() : "";
  }

 private:
  std::unique_ptr<CURLU, void (*)(CURLU*)> m_handle{curl_url(), curl_url_cleanup};
};

}  // namespace

std::string without_credentials(const std::string& url) {
  if (!contains(url, '@') || local_path(url)) {
    return url;
  }
  Url parsed;
  if (!parsed.set(CURLUPART_URL, url.c_str())) {
    // A mistyped address is shown in its error, and may hold a password all the same.
    return url.substr(url.rfind('@') + 1);
  }
  parsed.set(CURLUPART_USER, nullptr);
  parsed.set(CURLUPART_PASSWORD, nullptr);
  const std::string plain = parsed.get(CURLUPART_URL);
  // libcurl ends a bare host with a slash.
  return plain.substr(0, plain.size() - (plain.ends_with('/') && !url.ends_with('/') ? 1 : 0));
}

std::string path_of(const std::string& url) {
  Url parsed;
  return parsed.set(CURLUPART_URL, url.c_str()) ? parsed.get(CURLUPART_PATH) : "";
}

std::string rebase_url(const std::string& url, const std::string& base) {
  return base.substr(0, base.size() - (base.ends_with('/') ? 1 : 0)) + path_of(url);
}

std::string scheme_of(const std::string& link, const std::string& from) {
  Url parsed;
  parsed.set(CURLUPART_URL, from.c_str());
  parsed.set(CURLUPART_URL, link.c_str());
  return parsed.get(CURLUPART_SCHEME);
}

std::optional<Path> local_path(const std::string& url) {
  std::string_view path = url;
  if (!consume(path, "file://")) {
    return std::nullopt;
  }
  return CurlText(curl_easy_unescape(nullptr, std::string(path).c_str(), 0, nullptr), curl_free)
      .get();
}

std::string file_url(const Path& absolute) {
  return (absolute.native().starts_with('/') ? "file://" : "file:///") + absolute.string();
}

}  // namespace cudaenv
