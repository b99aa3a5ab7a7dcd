#include "cudaenv/base/lookups.hpp"

#include <cstring>

namespace cudaenv {
namespace {

LookupLog* current_log = nullptr;

/// The subject follows it. Only the build that has written a log reads it.
struct RecordHead {
  std::uint64_t answer;
  std::uint64_t limit;
  std::uint32_t kind;
  std::uint32_t subject_size;
};

void look_up(Lookup kind, const std::string& subject, std::uint64_t limit) {
  switch (kind) {
    case Lookup::variable: LookupLog::note_variable(subject); break;
    case Lookup::status: is_file(subject); break;
    case Lookup::entry: entry_at(subject); break;
    // No name starts with a slash, so none is copied.
    case Lookup::listing: list_directory(subject, "/"); break;
    case Lookup::content: unless_failing([&] { return read_file(subject, limit); }); break;
    case Lookup::link: link_target(subject); break;
    case Lookup::real_path: real_path(subject); break;
    case Lookup::age: was_written_within(subject, std::chrono::seconds(limit)); break;
    case Lookup::processor: processor_name(); break;
  }
}

}  // namespace

LookupLog::LookupLog(const Variables& variables) : m_variables(&variables) { current_log = this; }

LookupLog::~LookupLog() { current_log = nullptr; }

bool LookupLog::still_holds(std::string_view text, const Variables& variables) {
  LookupLog again(variables);
  again.m_text.reset();
  std::string subject;
  for (RecordHead head{}; text.size() >= sizeof head;) {
    std::memcpy(&head, text.data(), sizeof head);
    subject = text.substr(sizeof head, head.subject_size);
    text.remove_prefix(sizeof head + subject.size());
    again.m_last_answer.reset();
    look_up(static_cast<Lookup>(head.kind), subject, head.limit);
    if (again.m_last_answer != head.answer) {
      return false;
    }
  }
  return true;
}

void LookupLog::note(Lookup kind, std::string_view subject, std::string_view answer,
                     std::uint64_t limit) {
  if (current_log == nullptr) {
    return;
  }
  const RecordHead head{std::hash<std::string_view>()(answer), limit,
                        static_cast<std::uint32_t>(kind),
                        static_cast<std::uint32_t>(subject.size())};
  current_log->m_last_answer = head.answer;
  if (std::optional<std::string>& text = current_log->m_text) {
    const std::string record = std::string(bytes_of(head)).append(subject);
    if (current_log->m_seen.insert(std::hash<std::string>()(record)).second) {
      *text += record;
    }
  }
}

void LookupLog::note_variable(const std::string& name) {
  if (current_log != nullptr) {
    const auto found = current_log->m_variables->find(name);
    const bool is_set = found != current_log->m_variables->end();
    // With its terminator, so that an empty value differs from none.
    note(Lookup::variable, name,
         is_set ? std::string_view(found->second.c_str(), found->second.size() + 1) : "");
  }
}

void LookupLog::note_unrepeatable() {
  if (current_log != nullptr) {
    current_log->m_text.reset();
    current_log->m_last_answer.reset();
  }
}

}  // namespace cudaenv
