#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cudaenv/base/files.hpp"
#include "cudaenv/select/version.hpp"

namespace cudaenv::commands {

/// A JSON value for `--json`. It keeps the JSON library, which is slow to compile, in one file.
class Json {
 public:
  using Fields = std::vector<std::pair<std::string, Json>>;

  // NOLINTBEGIN(google-explicit-constructor): values convert, as they do in JSON libraries.
  Json();
  Json(const std::string& text);
  Json(const char* text) : Json(std::string(text)) {}
  Json(const Path& path) : Json(path.string()) {}
  /// The empty version is null.
  Json(const Version& version) : Json(version.empty() ? Json() : Json(version.str())) {}
  Json(bool truth);
  Json(double number);
  Json(std::int64_t number);
  template <std::integral Number>
  Json(Number number) : Json(static_cast<std::int64_t>(number)) {}
  template <typename Value>
  Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}
  // NOLINTEND(google-explicit-constructor)

  static Json object(const Fields& fields);
  static Json array(const std::vector<Json>& values);
  static Json array(const Strings& values) {
    return array(std::vector<Json>(values.begin(), values.end()));
  }

  std::string str() const;

 private:
  struct Content;
  std::shared_ptr<Content> m_content;
};

/// Rows of cells in aligned columns.
std::string table(const std::vector<Strings>& rows, const std::string& indent = {});

}  // namespace cudaenv::commands
