#include "cudaenv/commands/output.hpp"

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

std::string table(const std::vector<Strings>& rows, const std::string& indent) {
  std::vector<std::size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  Strings lines;
  for (const Strings& row : rows) {
    std::string line = indent;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::size_t gap = widths[column] == 0 ? 0 : 2;
      line += row[column] + std::string(widths[column] - row[column].size() + gap, ' ');
    }
    lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
  }
  return join(lines, "\n");
}

}  // namespace cudaenv::commands
