#include "cudaenv/diagnose/log_scanner.hpp"

#include <array>
#include <bitset>
#include <unordered_map>

#include "cudaenv/base/log_lines.hpp"
#include "cudaenv/diagnose/log_words.hpp"
#include "cudaenv/machine/pasted_machine.hpp"

namespace cudaenv {
namespace {

constexpr std::size_t k_key_length = 6;
constexpr std::size_t k_most_of_a_kind = 8;
constexpr std::size_t k_most_remembered = 4096;

std::uint64_t with_letter(std::uint64_t key, char letter) {
  return ((key << 8) | static_cast<unsigned char>(letter)) &
         ((std::uint64_t{1} << (8 * k_key_length)) - 1);
}

/// The phrases by their first letters, so that one pass finds all of them.
class Index {
 public:
  using Entry = std::pair<const KnownError*, const Phrase*>;

  Index() {
    for (const KnownError& error : known_errors()) {
      for (const Phrase& phrase : error.phrases) {
        std::uint64_t key = 0;
        for (std::size_t at = 0; at < k_key_length; ++at) {
          key = with_letter(key, phrase.first_words().at(at));
        }
        m_entries[key].emplace_back(&error, &phrase);
        m_filter.set(slot_of(key));
      }
    }
  }

  std::span<const Entry> find(std::uint64_t key) const {
    const auto found = m_filter[slot_of(key)] ? m_entries.find(key) : m_entries.end();
    return found != m_entries.end() ? std::span(found->second) : std::span<const Entry>();
  }

 private:
  static std::size_t slot_of(std::uint64_t key) { return (key * 0x9E3779B97F4A7C15) >> 48; }

  std::unordered_map<std::uint64_t, std::vector<Entry>> m_entries;
  std::bitset<65536> m_filter;
};

std::vector<LogMatch> ranked(const std::vector<LogMatch>& all) {
  using Weight = KnownError::Weight;
  const auto weight = [](const LogMatch& each) { return each.error->weight; };
  std::vector<LogMatch> kept = filtered(all, [&](const LogMatch& each) {
    return std::ranges::none_of(all, [&](const LogMatch& other) {
      return contains(each.error->yields_to, other.error->code) ||
             weight(other) == Weight::foreign ||
             (weight(each) == Weight::symptom && weight(other) == Weight::cause);
    });
  });
  std::ranges::stable_sort(kept, {}, weight);
  return kept;
}

class Scanner {
 public:
  void feed(std::string_view bytes) { m_lines.feed(bytes); }

  LogReading finish() {
    m_lines.finish();
    scan_up_to(m_text.size());
    return {ranked(m_matches), m_description.machine()};
  }

 private:
  void add(std::string_view line) {
    m_description.add(line);
    for (const char each : line) {
      if (each == '\n' || !is_filler(each)) {
        m_text += each;
      } else if (!m_text.ends_with(' ')) {
        m_text += ' ';
      }
    }
    if (m_text.size() > k_block_size) {
      scan_up_to(m_text.size() - Phrase::k_reach);
      const std::size_t done = m_scanned - Phrase::k_reach;
      line_at(m_scanned);
      m_text.erase(0, done);
      m_scanned -= done;
      m_counted -= done;
    }
  }

  std::size_t line_at(std::size_t place) {
    m_line += static_cast<std::size_t>(
        std::ranges::count(std::string_view(m_text).substr(m_counted, place - m_counted), '\n'));
    m_counted = place;
    return m_line;
  }

  /// Tries the phrases that start before `end`.
  void scan_up_to(std::size_t end) {
    static const Index k_index;
    std::array<std::size_t, 8> starts{};
    std::uint64_t key = 0;
    for (std::size_t at = m_scanned, count = 0; at < m_text.size(); ++at) {
      if (is_filler(m_text[at])) {
        continue;
      }
      key = with_letter(key, folded(m_text[at]));
      starts.at(count++ % starts.size()) = at;
      const std::size_t start = starts.at((count - k_key_length) % starts.size());
      if (start >= end) {
        break;
      }
      for (const auto& [error, phrase] : k_index.find(key)) {
        try_phrase(*error, *phrase, start);
      }
    }
    m_scanned = end;
  }

  void try_phrase(const KnownError& error, const Phrase& phrase, std::size_t at) {
    const auto facts = phrase.match(m_text, at, m_recognise);
    if (!facts) {
      return;
    }
    std::vector<Facts>& seen = m_seen[&error];
    if (seen.size() < k_most_of_a_kind && !contains(seen, *facts)) {
      seen.push_back(*facts);
      m_matches.push_back({&error, line_at(at), *facts});
    }
  }

  std::optional<std::string> recognise(const std::string& hole, std::string_view word) {
    if (m_recognised.size() > k_most_remembered) {
      m_recognised.clear();
    }
    const auto [place, is_new] = m_recognised.try_emplace(hole + " " + std::string(word));
    return is_new ? place->second = recognise_word(hole, word) : place->second;
  }

  LogLines m_lines{[this](std::string_view line) { add(line); }};
  Phrase::Recogniser m_recognise = [this](auto& hole, auto word) { return recognise(hole, word); };
  DescriptionInLog m_description;
  std::string m_text;  ///< The end of the log so far, with one blank for each run of fillers.
  std::size_t m_scanned = 0;
  std::size_t m_counted = 0;  ///< The place in `m_text` that is in line `m_line`.
  std::size_t m_line = 1;
  std::unordered_map<std::string, std::optional<std::string>> m_recognised;
  std::unordered_map<const KnownError*, std::vector<Facts>> m_seen;
  std::vector<LogMatch> m_matches;
};

}  // namespace

LogReading scan_log(ByteSource& log) {
  Scanner scanner;
  log.pour([&](std::string_view block) { scanner.feed(block); });
  return scanner.finish();
}

LogReading scan_log(std::string_view log) {
  Scanner scanner;
  scanner.feed(log);
  return scanner.finish();
}

}  // namespace cudaenv
