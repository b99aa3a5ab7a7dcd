#pragma once

#include "cudaenv/base/error.hpp"

namespace cudaenv {

/// How the core tells the user what is going on; it never prints. Safe to call from any thread.
class Reporter {
 public:
  Reporter() = default;
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  virtual ~Reporter() = default;

  /// Shown only with --verbose.
  virtual void detail(const std::string& message) = 0;
  virtual void note(const std::string& message) = 0;
  virtual void warn(const Error& warning) = 0;

  virtual void progress(const std::string& item, std::uint64_t done,
                        std::optional<std::uint64_t> total) = 0;
  virtual void finished(const std::string& item) = 0;

  /// A note is one line. This is for several, none of which holds a stranger's line break.
  void note_lines(const std::string& text) {
    for (const std::string& line : split(text, '\n')) {
      note(line);
    }
  }

  /// Runs `work`, whose failure is worth only a warning.
  auto warn_on_error(auto work) {
    return unless_failing(work, [&](const Error& error) { warn(error); });
  }
  /// The same, for a failure that only --verbose shows.
  auto log_on_error(auto work) {
    return unless_failing(work, [&](const Error& error) { detail(error.what()); });
  }
};

}  // namespace cudaenv
