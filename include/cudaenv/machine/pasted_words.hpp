#pragma once

#include "cudaenv/machine/machine.hpp"

namespace cudaenv {

/// A paste as words, so that borders, markup and the places of line breaks do not matter.
class PastedWords {
 public:
  struct Word {
    std::string text;
    std::string lower;
    bool starts_line = false;
    bool ends_field = false;  ///< A comma, a quote, a border or the line's end follows.
  };

  explicit PastedWords(std::string_view text);

  /// An empty word past either end.
  const Word& operator[](std::size_t index) const;
  std::size_t size() const { return m_words.size(); }

  /// Whether these words, in lower case, stand at `index`.
  bool has_at(std::size_t index, std::string_view words) const;
  /// The index that follows each place where they stand.
  std::vector<std::size_t> after(std::string_view words) const;
  bool mentions(std::string_view part) const;

 private:
  std::vector<Word> m_words;
};

/// Tells GPUs' names from other words. Looking one up is slow, so it gives up on a flood.
class PastedNames {
 public:
  std::optional<Gpu> gpu_named(const std::string& name);

 private:
  std::map<std::string, Gpu> m_known;
};

/// From whichever of the paste's lists of GPUs tells most.
std::vector<Gpu> gpus_in(const PastedWords& words);

/// Whether it can be the version of a driver, in Linux's or Windows' numbering.
bool is_like_a_driver(const Version& version);

/// The rows of `nvidia-smi --format=csv`. Without `needs_header`, columns are told by their values.
Machine machine_in_csv(std::string_view text, bool needs_header);

}  // namespace cudaenv
