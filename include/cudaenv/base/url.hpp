#pragma once

#include "cudaenv/base/text.hpp"

namespace cudaenv {

/// An address, which may hold a password or a token. Nothing turns it into text unasked, so it
/// cannot be printed by mistake.
class Url {
 public:
  Url() = default;
  Url(std::string text) : m_text(std::move(text)) {}  // NOLINT(google-explicit-constructor)

  /// Without its user and password, and with `***` for a `/t/TOKEN/` or a query.
  std::string redacted() const;
  /// Only for making a request.
  const std::string& unredacted() const { return m_text; }
  /// The redacted address up to its query.
  std::string location() const;
  /// With `path` after its own, and before its query.
  Url below(std::string_view path) const;

  bool empty() const { return m_text.empty(); }
  bool has_secret() const { return redacted() != m_text; }
  bool has_query() const { return query_start() < m_text.size(); }
  auto operator<=>(const Url&) const = default;

 private:
  bool is_on_a_server() const;
  std::size_t query_start() const;

  std::string m_text;
};

/// Text from elsewhere, with every address in it redacted.
std::string without_secrets(std::string_view text);

}  // namespace cudaenv
