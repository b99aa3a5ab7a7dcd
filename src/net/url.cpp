#include "cudaenv/net/url.hpp"

#include <curl/curl.h>

#include <memory>

namespace cudaenv {
namespace {

using CurlText = std::unique_ptr<char, void (*)(void*)>;

class ParsedUrl {
 public:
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

std::string path_of(const Url& url) {
  ParsedUrl parsed;
  return parsed.set(CURLUPART_URL, url.unredacted().c_str()) ? parsed.get(CURLUPART_PATH) : "";
}

Url rebase_url(const Url& url, const Url& base) { return base.below(path_of(url)); }

std::string scheme_of(const std::string& link, const std::string& from) {
  ParsedUrl parsed;
  parsed.set(CURLUPART_URL, from.c_str());
  parsed.set(CURLUPART_URL, link.c_str());
  return parsed.get(CURLUPART_SCHEME);
}

std::optional<Path> local_path(const Url& url) {
  std::string_view path = url.unredacted();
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
