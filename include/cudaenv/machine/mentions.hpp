#pragma once

#include <set>

#include "cudaenv/machine/pasted_words.hpp"

namespace cudaenv {

// What any text says of a machine in passing, where it has no list of GPUs and no field for the
// driver.

/// Only those whose capability is known.
std::vector<Gpu> gpus_mentioned(const PastedWords& words);
std::optional<Version> driver_mentioned(const PastedWords& words);
/// Whether the version or the name at this index is one that the text asks for, and not the
/// machine's.
bool is_a_demand(const PastedWords& words, std::size_t at);

/// Keeps the pieces of a log in which those two may find something.
class Mentions {
 public:
  void add(std::string_view line);
  const std::string& text() const { return m_text; }

 private:
  std::map<std::string_view, std::set<std::string, std::less<>>> m_pieces;
  std::string m_text;
};

}  // namespace cudaenv
