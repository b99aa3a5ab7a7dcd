#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace cudaenv {

enum class Failure : std::uint8_t {
  general,
  usage,
  incompatible,
  no_program,
  unreachable,  ///< A server gives no answer, so another source may be tried.
  missing,      ///< A server answers that it has no such file.
  storage,      ///< The disk is full or refuses to be written.
  interrupted,
};

/// A failure for the user to read: the message says what and where from, each hint what to do.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}

  template <typename... Args>
  Error with_hint(fmt::format_string<Args...> format, Args&&... args) const {
    Error copy = *this;
    copy.m_hints.push_back(fmt::format(format, std::forward<Args>(args)...));
    return copy;
  }

  /// Adds "did you mean", if one of `known` is close to what was typed.
  Error suggesting(const std::string& typed, const std::vector<std::string>& known) const;
  Error as(Failure failure) const;
  /// The same error, its message led by "`where`: ".
  Error in(const std::string& where) const;

  Failure failure() const { return m_failure; }
  const std::vector<std::string>& hints() const { return m_hints; }
  int exit_code() const;

 private:
  Failure m_failure = Failure::general;
  std::vector<std::string> m_hints;
};

/// "cannot `action` `subject`: " and the text of an errno value.
Error system_error(const char* action, const std::string& subject, int code);
Error errno_error(const char* action, const std::string& subject);

}  // namespace cudaenv
