#include "cudaenv/base/url.hpp"

namespace cudaenv {

bool Url::is_on_a_server() const {
  return contains_text(m_text, "://") && !m_text.starts_with("file://");
}

std::size_t Url::query_start() const {
  return is_on_a_server() ? std::min(m_text.find('?'), m_text.size()) : m_text.size();
}

// No parser is used, since it is the mistyped addresses that end up in errors.
std::string Url::redacted() const {
  std::string text = m_text;
  const std::size_t start = is_on_a_server() ? text.find("://") + 3 : 0;
  const std::string host = text.substr(start, text.find('/', start) - start);
  const bool may_name_a_user = contains(host, ':') || (start > 0 && contains(host, '@'));
  // A password may hold a slash or an `@` of its own.
  if (const std::size_t at = text.rfind('@');
      may_name_a_user && at != text.npos && at >= start && !text.starts_with("file://")) {
    if (text.find('?') < at) {
      return text.substr(0, start) + "***";  // Either the password has a `?`, or the query an `@`.
    }
    text.erase(start, at + 1 - start);
  }
  // With its scheme forgotten, an address is told from a file by its host.
  if (!is_on_a_server() && (text.starts_with("file://") || !contains(m_text, '/') ||
                            host.find_first_of(".:", 2) == host.npos)) {
    return text;
  }
  if (const std::size_t token = text.find("/t/", start); token != text.npos) {
    text.replace(token + 3, text.find('/', token + 3) - token - 3, "***");
  }
  return contains(text, '?') ? text.substr(0, text.find('?')) + "?***" : text;
}

std::string Url::location() const {
  const Url shown(redacted());
  return shown.m_text.substr(0, shown.query_start());
}

Url Url::below(std::string_view path) const {
  const std::string own = m_text.substr(0, query_start());
  consume(path, "/");
  return own + (own.ends_with('/') ? "" : "/") + std::string(path) + m_text.substr(own.size());
}

std::string without_secrets(std::string_view text) {
  constexpr std::string_view k_ends = " \t\n\"`\\";
  std::string shown;
  for (auto at = text.find("://"); at != text.npos; at = text.find("://")) {
    const std::size_t start = text.find_last_of(k_ends, at) + 1;
    const std::size_t end = std::min(text.find_first_of(k_ends, at), text.size());
    const std::string word(text.substr(start, end - start));
    shown.append(text.substr(0, start)) +=
        contains_text(word, "file://") ? word : Url(word).redacted();
    text.remove_prefix(end);
  }
  return shown.append(text);
}

}  // namespace cudaenv
