#include "cudaenv/project/document.hpp"

// Compiled in, so that these settings hold and the program loads no further library.
#define TOML_HEADER_ONLY 1
#define TOML_ENABLE_FORMATTERS 0
// TOML 1.1, whose inline tables may span lines.
#define TOML_ENABLE_UNRELEASED_FEATURES 1
#define TOML_MAX_NESTED_VALUES 16
// toml++ 3.3 asserts on some bad input before it reports it, and under NDEBUG assumes it away.
#undef NDEBUG
#define TOML_ASSERT(expression) static_assert(true)
#include <toml++/toml.h>

namespace cudaenv {
namespace {

Node convert(const toml::node& value, std::string_view key, std::size_t depth,
             const Reading& file) {
  Node node{std::string(key), value.value_or(std::string()), value.source().begin.line};
  if (depth > k_deepest_nesting) {
    throw nested_too_deeply(file, node.line);
  }
  if (const toml::table* table = value.as_table()) {
    node.children.reserve(table->size());
    for (const auto& [name, child] : *table) {
      node.children.push_back(convert(child, name.str(), depth + 1, file));
    }
    std::ranges::stable_sort(node.children, {}, &Node::line);
  } else if (const toml::array* array = value.as_array()) {
    node.children.reserve(array->size());
    for (const toml::node& child : *array) {
      node.children.push_back(convert(child, "", depth + 1, file));
    }
  } else if (value.value_or(false)) {
    node.text = "true";
  }
  return node;
}

/// toml++ sets no limit to the tables that a dotted key nests, and would overflow the stack.
void refuse_endless_keys(const Reading& file) {
  constexpr std::size_t k_most_dots = 500;
  std::size_t line = 1;
  std::size_t dots = 0;
  for (const char character : file.text) {
    line += character == '\n' ? 1 : 0;
    dots = character == '\n' ? 0 : dots + (character == '.' ? 1 : 0);
    if (dots > k_most_dots) {
      throw nested_too_deeply(file, line);
    }
  }
}

/// The length of the string or the comment that `text` starts with; 1 for anything else.
std::size_t length_of_token(std::string_view text) {
  const char quote = text.front();
  if (quote != '"' && quote != '\'') {
    return quote == '#' ? std::min(text.find('\n'), text.size()) : 1;
  }
  const bool is_long = text.starts_with(std::string(3, quote));
  const std::string_view mark = text.substr(0, is_long ? 3 : 1);
  std::size_t end = mark.size();
  while (end < text.size() && !text.substr(end).starts_with(mark)) {
    end += quote == '"' && text[end] == '\\' ? 2U : 1U;
  }
  // A long string may end in quotes of its own.
  return std::min(is_long ? text.find_first_not_of(quote, end) : end + 1, text.size());
}

/// toml++ takes some 300 bytes for a value. For each dot in a key and each `[[name]]` it also
/// searches a list of the tables that those have made.
void refuse_costly_toml(const Reading& file) {
  constexpr std::size_t k_most_values = 1'000'000;
  constexpr std::uint64_t k_most_tables = 100'000;
  std::size_t values = 0;
  std::uint64_t tables = 0;
  std::uint64_t steps = 0;
  std::map<std::string_view, std::uint64_t> places;
  bool starts_line = true;
  for (std::string_view rest = file.text; !rest.empty();
       rest.remove_prefix(length_of_token(rest))) {
    const char mark = rest.front();
    if (starts_line && rest.starts_with("[[")) {
      const auto [place, is_new] = places.try_emplace(rest.substr(0, rest.find('\n')), tables);
      tables += is_new ? 1 : 0;
      steps += place->second;
    }
    steps += mark == '.' ? ++tables : 0;
    values += mark == '=' || mark == ',' || mark == '[' ? 1 : 0;
    starts_line = mark == '\n' || (starts_line && (mark == ' ' || mark == '\t'));
    if (values > k_most_values || steps > k_most_tables * k_most_tables / 2) {
      throw Error(k_bad_file, "{} has too many {}", file.survey.project.display(file.path),
                  values > k_most_values ? "values" : "tables");
    }
  }
}

/// toml++ 3.3 has undefined behaviour on some letters, and no version or package's name has one.
/// Numbers keep two keys apart.
std::string in_ascii(std::string_view text) {
  std::string ascii;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte < 0x80) {
      ascii += character;
    } else {
      ascii += fmt::format("_{:x}", byte);
    }
  }
  return ascii;
}

}  // namespace

Node parse_toml(const Reading& file) {
  refuse_endless_keys(file);
  refuse_costly_toml(file);
  try {
    return convert(toml::parse(in_ascii(file.text)), "", 0, file);
  } catch (const toml::parse_error& error) {
    throw unreadable(file, error.source().begin.line, "this is not TOML");
  }
}

}  // namespace cudaenv
