#include "cudaenv/base/lines.hpp"

#include "cudaenv/base/error.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_typed_file_limit = std::size_t{64} * 1024;
constexpr std::string_view k_byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view k_no_break_space = "\xC2\xA0";

std::string_view without_comment(std::string_view line) {
  if (line.starts_with('#')) {
    return {};
  }
  return line.substr(0, std::min(line.find(" #"), line.find("\t#")));
}

}  // namespace

std::vector<Line> parse_lines(std::string_view text) {
  consume(text, k_byte_order_mark);
  std::vector<Line> lines;
  std::size_t number = 0;
  for (const std::string& raw : split(replace_all(text, k_no_break_space, " "), '\n')) {
    ++number;
    const std::string_view content = trim(without_comment(raw));
    if (!content.empty()) {
      const std::string_view key = content.substr(0, content.find_first_of(" \t"));
      lines.push_back({number, lowercase(key), std::string(trim(content.substr(key.size())))});
    }
  }
  return lines;
}

std::optional<std::string> read_typed_file(const Path& file) {
  auto text = read_file(file, k_typed_file_limit + 1);
  if (text && text->size() > k_typed_file_limit) {
    throw Error("{} is larger than 64 KiB", file.string())
        .with_hint("it should hold a few short lines; replace it");
  }
  if (text && text->find('\0') != std::string::npos) {
    throw Error("{} is UTF-16 or binary, not plain text", file.string())
        .with_hint("save it as UTF-8");
  }
  return text;
}

void require_schema(std::string_view value) {
  if (value != "1") {
    throw Error("schema {} is not one that this cudaenv reads", excerpt(value))
        .with_hint("upgrade cudaenv");
  }
}

}  // namespace cudaenv
