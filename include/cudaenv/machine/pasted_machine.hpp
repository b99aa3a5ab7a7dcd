#pragma once

#include "cudaenv/machine/mentions.hpp"

namespace cudaenv {

inline constexpr std::size_t k_paste_limit = std::size_t{1024} * 1024;

/// The first words of what `doctor --report` prints.
inline constexpr std::string_view k_report_heading = "cudaenv report";

/// Reads a machine file, a report, or any text that names a GPU or a driver.
/// Throws where it names no driver and no GPU. `origin` is for messages.
Machine parse_description(const std::string& bytes, const Path& origin);

/// Keeps those lines of a log that may describe a machine.
class DescriptionInLog {
 public:
  /// Takes a line from LogLines.
  void add(std::string_view line);
  /// By a program that is made for that, such as nvidia-smi.
  std::optional<Machine> described() const;
  /// In passing, so perhaps only in part.
  std::optional<Machine> mentioned() const;

 private:
  Mentions m_mentions;
  std::string m_text;
  std::size_t m_lines_wanted = 0;
};

}  // namespace cudaenv
