#pragma once

#include <concepts>
#include <memory>

#include "cudaenv/base/files.hpp"
#include "cudaenv/model/version.hpp"

namespace cudaenv::commands {

/// A JSON value for `--json`. It keeps the JSON library, which is slow to compile, in one file.
class Json {
 public:
  using Fields = std::vector<std::pair<std::string, Json>>;

  // NOLINTBEGIN(google-explicit-constructor): values convert, as they do in JSON libraries.
  Json();
  Json(const std::string& text);
  Json(const char* text) : Json(std::string(text)) {}
  Json(const Path& path) : Json(native_text(path)) {}
  /// The empty version is null.
  Json(const Version& version) : Json(version.empty() ? Json() : Json(version.str())) {}
  Json(bool truth);
  Json(double number);
  Json(std::int64_t number);
  template <std::integral Number>
  Json(Number number) : Json(static_cast<std::int64_t>(number)) {}
  template <typename Value>
  Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}
  template <typename Value>
  Json(const std::vector<Value>& values) : Json(array({values.begin(), values.end()})) {}
  // NOLINTEND(google-explicit-constructor)

  static Json object(const Fields& fields);

  std::string str() const;

 private:
  struct Content;

  static Json array(const std::vector<Json>& values);

  std::shared_ptr<Content> m_content;
};

}  // namespace cudaenv::commands
