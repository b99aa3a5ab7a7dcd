#include "cudaenv/base/lines.hpp"

namespace cudaenv {
namespace {

/// What editors, chat programs and web pages leave in text, and nobody can see.
constexpr std::array<std::string_view, 6> k_invisible{"\uFEFF", "\u00A0", "\u202F",
                                                      "\u2009", "\u200B", "\u3000"};
constexpr std::array<std::string_view, 7> k_quotes{"\"",     "'",      "`",     "\u201C",
                                                   "\u201D", "\u2018", "\u2019"};

std::string_view without_comment(std::string_view line) {
  for (auto at = line.find('#'); at != line.npos; at = line.find('#', at + 1)) {
    if (at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t') {
      return line.substr(0, at);
    }
  }
  return line;
}

std::vector<Line> cut_lines(std::string_view text, std::string_view key_enders) {
  const std::string plain = with_plain_blanks(text);
  std::vector<Line> lines;
  std::size_t number = 0;
  for (std::string_view rest = plain; !rest.empty();) {
    const std::string_view raw = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(raw.size() + 1, rest.size()));
    ++number;
    if (const std::string_view content = trim(without_comment(raw)); !content.empty()) {
      const std::string_view key(content.begin(), std::ranges::find_first_of(content, key_enders));
      lines.push_back({number, lowercase(key), std::string(trim(content.substr(key.size())))});
    }
  }
  return lines;
}

std::string_view unquoted(std::string_view value) {
  for (const std::string_view opening : k_quotes) {
    if (std::string_view inner = value; consume(inner, opening)) {
      for (const std::string_view closing : k_quotes) {
        if (inner.ends_with(closing) && inner.find(closing) == inner.size() - closing.size()) {
          return inner.substr(0, inner.size() - closing.size());
        }
      }
    }
  }
  return value;
}

}  // namespace

std::string with_plain_blanks(std::string_view text) {
  std::string plain(text);
  if (is_ascii(text)) {
    return plain;
  }

  for (const std::string_view blank : k_invisible) {
    if (contains_text(plain, blank)) {
      plain = replace_all(plain, blank, " ");
    }
  }
  return plain;
}

std::string without_quotes(std::string text) {
  for (const std::string_view quote : k_quotes) {
    if (contains_text(text, quote)) {
      text = replace_all(text, quote, "");
    }
  }
  return text;
}

std::vector<Line> parse_lines(std::string_view text) { return cut_lines(text, " \t"); }

std::vector<Line> parse_settings(std::string_view text) {
  std::vector<Line> lines = cut_lines(text, " \t=:");
  for (Line& line : lines) {
    std::string_view value = line.value;
    if (!consume(value, "==") && !consume(value, "=")) {
      consume(value, ":");
    }
    line.value = std::string(unquoted(trim(value)));
    line.key = std::string(unquoted(line.key));
    if (!line.key.empty() && !is_digit(line.key.front())) {
      line.key = replace_all(line.key, "_", "-");
    }
  }
  return lines;
}

std::uint64_t require_schema(std::string_view value, std::uint64_t newest) {
  const std::uint64_t schema = parse_number(value).value_or(0);
  if (schema == 0 || schema > newest) {
    throw Error(k_unknown_schema, "this version of cudaenv cannot read schema {}", excerpt(value))
        .with_hint("upgrade cudaenv");
  }
  return schema;
}

}  // namespace cudaenv
