#pragma once

#include <set>

#include "cudaenv/base/variables.hpp"

namespace cudaenv {

/// What code can ask of the system without changing it.
enum class Lookup : std::uint8_t {
  variable,
  status,  ///< Of a file, after following links.
  entry,   ///< The same without following one.
  listing,
  content,
  link,
  real_path,
  age,
  processor,
};

/// While one exists, it notes each lookup with a digest of the answer. Code that gets the same
/// answers again would come to the same result. It is for a program with one thread, on Linux.
class LookupLog {
 public:
  /// `variables` are the process's own, from which the code's copies derive.
  explicit LookupLog(const Variables& variables);
  LookupLog(const LookupLog&) = delete;
  LookupLog& operator=(const LookupLog&) = delete;
  ~LookupLog();

  /// Nothing if the code has done more than look things up.
  std::optional<std::string> text() const { return m_text; }
  /// Makes the lookups of a log again, in their order, and stops at the first new answer.
  static bool still_holds(std::string_view text, const Variables& variables);

  // For the functions that reach the system. They do nothing while there is no log.

  static void note(Lookup kind, std::string_view subject, std::string_view answer,
                   std::uint64_t limit = 0);
  static void note_variable(const std::string& name);
  /// The code has written something, started a program, or met a failure.
  static void note_unrepeatable();

 private:
  const Variables* m_variables;
  std::optional<std::string> m_text{""};
  std::set<std::size_t> m_seen;
  std::optional<std::uint64_t> m_last_answer;
};

/// A number or a plain struct as an answer.
template <typename Value>
std::string_view bytes_of(const Value& value) {
  static_assert(std::has_unique_object_representations_v<Value>);
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace cudaenv
