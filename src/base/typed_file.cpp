#include "cudaenv/base/typed_file.hpp"

namespace cudaenv {
namespace {

/// As PowerShell's `>` writes it. A path is the standard library's one converter from UTF-16.
std::optional<std::string> from_utf16(std::string_view bytes) {
  const bool low_first = bytes.starts_with("\xFF\xFE");
  if (!low_first && !bytes.starts_with("\xFE\xFF")) {
    return std::nullopt;
  }
  std::u16string units;
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
    const auto byte = [&](bool second) { return static_cast<unsigned char>(bytes[at + second]); };
    units += static_cast<char16_t>((byte(low_first) * 256) + byte(!low_first));
  }
  try {
    const std::u8string text = fs::path(units).u8string();
    // A lone byte at the end is what `echo >>` leaves, and would be misread.
    return bytes.size() % 2 == 0 ? std::optional(std::string(text.begin(), text.end()))
                                 : std::nullopt;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

}  // namespace

void refuse_merge_markers(std::string_view text, const Path& file) {
  for (const std::string_view marker : {"<<<<<<<", "|||||||", "=======", ">>>>>>>"}) {
    for (auto at = text.find(marker); at != text.npos; at = text.find(marker, at + 1)) {
      if (at == 0 || text[at - 1] == '\n') {
        throw Error(k_bad_file, "this file has an unresolved merge conflict")
            .with_hint("keep one side, and remove the conflict markers")
            .in(place_in(file, text, at));
      }
    }
  }
}

std::string place_in(const Path& file, std::string_view text, std::size_t offset) {
  return fmt::format("{}:{}", file.string(), 1 + std::ranges::count(text.substr(0, offset), '\n'));
}

std::string decode_text(std::string bytes, const Path& file) {
  std::string text = from_utf16(bytes).value_or(std::move(bytes));
  if (const std::size_t zero = text.find('\0'); zero != std::string::npos) {
    throw Error(k_bad_file,
                "this file is binary, or is UTF-16 that is damaged or has no byte order mark")
        .with_hint("save it as UTF-8")
        .in(place_in(file, text, zero));
  }
  // A carriage return on its own ends a line too, whatever ends the others.
  for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (at + 1 == text.size() || (text[at + 1] != '\n' && text[at + 1] != '\r')) {
      text[at] = '\n';
    }
  }
  return text;
}

std::string decode_typed_file(std::string bytes, const Path& file, std::size_t limit) {
  if (bytes.size() > limit) {
    throw Error(k_bad_file, "the file is larger than {} KiB", limit / 1024)
        .with_hint("it should contain short lines of words; replace it")
        .in(place_in(file, bytes, std::min(limit, bytes.find('\0'))));
  }
  std::string text = decode_text(std::move(bytes), file);
  refuse_merge_markers(text, file);
  return text;
}

std::optional<std::string> read_typed_file(const Path& file, std::size_t limit) {
  auto bytes = read_file(file, limit + 1);
  return bytes ? std::optional(decode_typed_file(std::move(*bytes), file, limit)) : std::nullopt;
}

TypedLines::TypedLines(const Path& file) {
  const std::string content = read_typed_file(file).value_or("");
  if (contains_text(content, "\r\n")) {
    line_end = "\r\n";
  }
  lines = split(replace_all(content, "\r\n", "\n"), '\n');
  if (!lines.empty() && lines.back().empty()) {
    lines.pop_back();
  }
}

std::string trailing_comment(const std::string& line) {
  std::size_t mark = line.find('#');
  // An address may hold one.
  if (line.find("://") < mark) {
    mark = line.find(" #");
  }
  if (mark == std::string::npos) {
    return {};
  }
  return line.substr(mark == 0 ? 0 : line.find_last_not_of(" \t", mark - 1) + 1);
}

}  // namespace cudaenv
