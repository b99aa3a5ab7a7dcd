#include "cudaenv/archive/runfile.hpp"

#include "cudaenv/base/files.hpp"

namespace cudaenv {
namespace {

/// Real headers are about 10 kB.
constexpr std::size_t k_longest_header = std::size_t{256} * 1024;

/// The value of the first line `name="value"`, without its quotes.
std::string assigned_value(const Strings& lines, const std::string& name) {
  for (const std::string& line : lines) {
    if (std::string_view value = line; consume(value, name + "=")) {
      return replace_all(value, "\"", "");
    }
  }
  return {};
}

/// The N of ``offset=`head -n N "$1" | wc -c` ``. From makeself 2.4.2 it stands in $skip.
std::optional<std::uint64_t> header_lines(const Strings& lines) {
  for (const std::string& line : lines) {
    if (const Strings words = split_words(line);
        words.size() > 2 && matches_glob(line, "*offset=*head*wc*")) {
      return parse_number(contains_text(words[2], "$skip") ? assigned_value(lines, "skip")
                                                           : words[2]);
    }
  }
  return std::nullopt;
}

Error cut_off() {
  return Error(k_damaged_archive, "the runfile is cut off")
      .with_hint("the download did not finish; download it again");
}

}  // namespace

RunfileHeader parse_runfile_header(std::string_view start) {
  const Strings lines = split(start, '\n');
  const auto count = header_lines(lines);
  if (!count && contains_text(start.substr(0, 4096), "NVIDIA Accelerated Graphics Driver")) {
    throw Error(k_bad_file, "it is NVIDIA's driver installer")
        .with_hint("cudaenv never installs a driver; it takes the toolkit's runfile, cuda_*.run");
  }
  if (count.value_or(0) == 0) {
    throw Error(k_bad_file, "it is a script, but not a whole runfile of a kind that cudaenv knows")
        .with_hint("if it is one of NVIDIA's, download it again");
  }
  if (*count >= lines.size()) {
    throw cut_off();
  }
  RunfileHeader header;
  for (const std::string& line : std::span(lines).first(*count)) {
    header.length += line.size() + 1;
  }
  for (const std::string& size : split_words(assigned_value(lines, "filesizes"))) {
    if (const auto bytes = parse_number(size)) {
      header.part_sizes.push_back(*bytes);
    }
  }
  return header;
}

RunfilePayload::RunfilePayload(ByteSource& file)
    : m_file(&file),
      m_read_ahead(file.read_up_to(k_longest_header)),
      m_header(parse_runfile_header(m_read_ahead)),
      m_position(m_header.length) {}

bool RunfilePayload::next_part() {
  if (m_header.part_sizes.empty()) {
    m_left_in_part = UINT64_MAX;
    return m_parts_begun++ == 0;
  }
  drain();
  if (m_parts_begun == m_header.part_sizes.size()) {
    return false;
  }
  m_left_in_part = m_header.part_sizes[m_parts_begun++];
  return true;
}

std::size_t RunfilePayload::read(std::span<char> buffer) {
  if (m_left_in_part == 0) {
    return 0;
  }
  buffer = buffer.first(std::min<std::uint64_t>(buffer.size(), m_left_in_part));
  std::size_t count = m_read_ahead.copy(buffer.data(), buffer.size(), m_position);
  m_position += count;
  if (count == 0) {
    count = m_file->read(buffer);
  }
  if (count == 0 && !m_header.part_sizes.empty()) {
    throw cut_off();
  }
  m_left_in_part -= count;
  return count;
}

}  // namespace cudaenv
