#include "cudaenv/project/plain_sources.hpp"

#include <bit>

namespace cudaenv {
namespace {

/// A file that is this new may change again within the same tick of its time.
bool has_settled(const Path& file) {
  std::error_code gone;
  const auto written = fs::last_write_time(file, gone);
  return !gone && written + std::chrono::seconds(2) < fs::file_time_type::clock::now();
}

}  // namespace

PlainSources::PlainSources(Path cache, const std::string& context)
    : m_cache(std::move(cache)),
      m_heading(fmt::format("schema 1\ncontext {}\n", fingerprint(context))),
      m_earlier(m_cache.empty() ? "" : read_or_empty(m_cache)) {
  if (std::string_view lines = m_earlier; consume(lines, m_heading)) {
    const auto marks = split_at_any(lines, "\n");
    m_known = {marks.begin(), marks.end()};
  }
}

void PlainSources::read_unless_known(const std::string& file, const std::function<bool()>& read) {
  if (m_cache.empty()) {
    read();
    return;
  }
  const auto identity = std::bit_cast<std::array<char, sizeof(FileIdentity)>>(identify_file(file));
  const std::string mark = fingerprint({identity.data(), identity.size()});
  if (m_known.contains(mark) || (read() && has_settled(file))) {
    m_found += mark + "\n";
  }
}

void PlainSources::save() const {
  if (!m_found.empty() && m_heading + m_found != m_earlier) {
    unless_failing([&] {
      make_directories(m_cache.parent_path());
      replace_file(m_cache, m_heading + m_found);
    });
  }
}

}  // namespace cudaenv
