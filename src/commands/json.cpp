#include "cudaenv/commands/json.hpp"

#include <nlohmann/json.hpp>

namespace cudaenv::commands {

struct Json::Content {
  nlohmann::ordered_json value;
};

Json::Json() : m_content(std::make_shared<Content>()) {}
Json::Json(const std::string& text) : Json() { m_content->value = text; }
Json::Json(bool truth) : Json() { m_content->value = truth; }
Json::Json(double number) : Json() { m_content->value = number; }
Json::Json(std::int64_t number) : Json() { m_content->value = number; }

Json Json::object(const Fields& fields) {
  Json made;
  made.m_content->value = nlohmann::ordered_json::object();
  for (const auto& [key, field] : fields) {
    made.m_content->value[key] = field.m_content->value;
  }
  return made;
}

Json Json::array(const std::vector<Json>& values) {
  Json made;
  made.m_content->value = nlohmann::ordered_json::array();
  for (const Json& value : values) {
    made.m_content->value.push_back(value.m_content->value);
  }
  return made;
}

std::string Json::str() const {
  return m_content->value.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace cudaenv::commands
