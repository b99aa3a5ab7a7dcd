#pragma once

#include "cudaenv/machine/machine.hpp"

namespace cudaenv {

inline constexpr std::size_t k_paste_limit = std::size_t{1024} * 1024;

/// The first words of what `doctor --report` prints.
inline constexpr std::string_view k_report_heading = "cudaenv report";

/// Reads a machine file, a report, or what nvidia-smi, collect_env or deviceQuery has printed.
/// Throws where it names no driver and no GPU. `origin` is for messages.
Machine parse_description(const std::string& bytes, const Path& origin);

/// Keeps those lines of a log that may describe a machine.
class DescriptionInLog {
 public:
  /// Takes a line from LogLines.
  void add(std::string_view line);
  std::optional<Machine> machine() const;

 private:
  std::string m_text;
  std::size_t m_lines_wanted = 0;
};

}  // namespace cudaenv
