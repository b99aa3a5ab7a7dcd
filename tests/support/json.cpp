#include "support/json.hpp"

#include <nlohmann/json.hpp>

namespace cudaenv::test {
namespace {

using Json = nlohmann::json;

std::string text_of(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

/// Tests ask many questions of one document in a row.
const Json& parsed(const std::string& json) {
  static std::string last_text;
  static Json last_value;
  if (json != last_text || json.empty()) {
    last_value = Json::parse(json);
    last_text = json;
  }
  return last_value;
}

}  // namespace

std::string json_at(const std::string& json, const std::string& pointer) {
  return text_of(parsed(json).at(Json::json_pointer(pointer)));
}

Strings json_column(const std::string& json, const std::string& pointer, const std::string& key) {
  Strings column;
  for (const Json& row : parsed(json).at(Json::json_pointer(pointer))) {
    column.push_back(text_of(row.at(key)));
  }
  return column;
}

Strings json_keys(const std::string& json, const std::string& pointer) {
  Strings keys;
  const Json& whole = parsed(json);
  if (const Json::json_pointer path(pointer); whole.contains(path) && whole.at(path).is_object()) {
    for (const auto& item : whole.at(path).items()) {
      keys.push_back(item.key());
    }
  }
  return keys;
}

}  // namespace cudaenv::test
