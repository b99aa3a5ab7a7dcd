#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <sstream>

#include "cudaenv/project/document.hpp"

namespace cudaenv {
namespace {

using YAML::anchor_t;
using YAML::Mark;
using Style = YAML::EmitterStyle::value;

std::size_t line_of(const Mark& mark) {
  return static_cast<std::size_t>(std::max(mark.line, 0)) + 1;
}

class Builder final : public YAML::EventHandler {
 public:
  explicit Builder(const Reading& file) : m_file(&file), m_open(1) {}

  Node result() {
    std::vector<Node>& documents = m_open.front().children;
    return documents.empty() ? Node() : std::move(documents.front());
  }

  void OnDocumentStart(const Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const Mark& mark, anchor_t /*anchor*/) override { add(mark, ""); }
  void OnAlias(const Mark& mark, anchor_t anchor) override {
    const std::string& text = m_scalars[anchor];
    const bool has_room = text.size() <= m_room;
    m_room -= has_room ? text.size() : 0;
    add(mark, has_room ? text : "");
  }
  void OnScalar(const Mark& mark, const std::string& /*tag*/, anchor_t anchor,
                const std::string& value) override {
    if (anchor != YAML::NullAnchor) {
      m_scalars[anchor] = value;
    }
    add(mark, value);
  }
  void OnSequenceStart(const Mark& mark, const std::string& /*tag*/, anchor_t /*anchor*/,
                       Style /*style*/) override {
    open(mark);
  }
  void OnMapStart(const Mark& mark, const std::string& /*tag*/, anchor_t /*anchor*/,
                  Style /*style*/) override {
    open(mark);
  }
  void OnSequenceEnd() override {
    Node done = std::move(m_open.back());
    m_open.pop_back();
    m_open.back().children.push_back(std::move(done));
  }
  // Keys and values have come in turn.
  void OnMapEnd() override {
    std::vector<Node> both = std::exchange(m_open.back().children, {});
    for (std::size_t index = 1; index < both.size(); index += 2) {
      both[index].key = std::move(both[index - 1].text);
      m_open.back().children.push_back(std::move(both[index]));
    }
    OnSequenceEnd();
  }

 private:
  void add(const Mark& mark, const std::string& text) {
    m_open.back().children.push_back({"", text, line_of(mark)});
  }

  void open(const Mark& mark) {
    if (m_open.size() > k_deepest_nesting) {
      throw nested_too_deeply(*m_file, line_of(mark));
    }
    m_open.push_back({.line = line_of(mark)});
  }

  const Reading* m_file;
  std::vector<Node> m_open;
  std::map<anchor_t, std::string> m_scalars;
  std::size_t m_room = std::size_t{64} * 1024;  ///< For the text of all aliases.
};

Node parse(const std::string& text, const char* format, const Reading& file) {
  // yaml-cpp reads about this much in a second.
  constexpr std::size_t k_largest = std::size_t{1} << 20U;
  if (text.size() > k_largest) {
    throw Error(k_bad_file, "{} is larger than 1 MiB", file.survey.project.display(file.path));
  }
  try {
    std::istringstream stream(text);
    Builder builder(file);
    YAML::Parser(stream).HandleNextDocument(builder);
    return builder.result();
  } catch (const YAML::Exception& error) {
    throw unreadable(file, line_of(error.mark), fmt::format("this is not {}", format));
  }
}

/// Lines keep their numbers.
std::string without_comments(std::string_view json) {
  std::string plain;
  bool is_in_string = false;
  while (!json.empty()) {
    std::size_t length = is_in_string && json.front() == '\\' ? 2 : 1;
    if (!is_in_string && (json.starts_with("//") || json.starts_with("/*"))) {
      length = json[1] == '/' ? json.find('\n') : std::min(json.find("*/", 2), json.size()) + 2;
      plain.append(static_cast<std::size_t>(std::ranges::count(json.substr(0, length), '\n')),
                   '\n');
    } else {
      is_in_string = is_in_string != (json.front() == '"');
      plain += json.front() == '\t' ? " " : json.substr(0, length);
    }
    json.remove_prefix(std::min(length, json.size()));
  }
  return plain;
}

}  // namespace

Node parse_yaml(const Reading& file) { return parse(std::string(file.text), "YAML", file); }

// JSON is YAML, whose parser allows trailing commas and tells lines.
Node parse_json(const Reading& file) { return parse(without_comments(file.text), "JSON", file); }

}  // namespace cudaenv
