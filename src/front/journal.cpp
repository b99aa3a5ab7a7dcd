#include "cudaenv/front/journal.hpp"

namespace cudaenv {

// An event is its letter, its text and a null.
void add_to_journal(const Path& journal, const Events& events) {
  std::string bytes;
  for (const auto& [kind, text] : events) {
    bytes += static_cast<char>(kind) + replace_all(text, std::string_view("\0", 1), " ") + '\0';
  }
  if (!journal.empty() && !bytes.empty()) {
    unless_failing([&] { File(journal, File::Use::append).write(bytes); });
  }
}

Events read_journal(const Path& journal) {
  const std::string bytes = journal.empty() ? "" : read_or_empty(journal);
  return collect(split_at_any(bytes, std::string_view("\0", 1)), [](std::string_view each) {
    return Event{static_cast<Event::Kind>(each.front()), std::string(each.substr(1))};
  });
}

Strings texts_of(const Events& events, Event::Kind kind) {
  return distinct(filtered(events, [&](const Event& each) { return each.kind == kind; }),
                  &Event::text);
}

}  // namespace cudaenv
