#pragma once

#include <span>

#include "cudaenv/base/text.hpp"

namespace cudaenv {

/// Every line below an `if` gets a copy of its cause, so no more than this is kept.
inline constexpr std::size_t k_longest_cause = 400;

using TestWords = std::span<const std::string_view>;

enum class Truth : std::uint8_t { no, maybe, yes };

/// Whether a line takes part in a build for CUDA on Linux, with every other option left alone.
struct Condition {
  Truth truth = Truth::yes;
  std::string cause{};  ///< The option that is off, or the text of what cannot be told.

  /// No option would bring it in, as with what is for another system.
  bool is_never() const { return truth == Truth::no && cause.empty(); }
  /// Whether the cause speaks of this component or library, as USE_CUFFT does of libcufft.
  bool is_about(const std::string& name) const;
  Condition operator!() const;
  Condition operator&&(const Condition& other) const;
  Condition operator||(const Condition& other) const;
};

/// What follows from a name alone: APPLE is off and USE_CUDA is on.
std::optional<Condition> condition_by_name(std::string_view name);

/// For an option that has this value, by CMake's idea of what is off.
Condition condition_by_value(std::string_view name, std::string_view value);

/// For words that cannot be told to hold or not.
Condition unknown_condition(TestWords words);

/// Of words joined by NOT, AND, OR and brackets. `atom` judges each run of other words.
Condition evaluate(TestWords words, const std::function<Condition(TestWords)>& atom);

/// The `if`s around a line.
class Branches {
 public:
  explicit Branches(const Condition& outermost) : m_levels{{outermost, {}, outermost}} {}

  void open(const Condition& condition);
  /// `else`, or `else if`.
  void otherwise(const Condition& condition = {});
  void close();
  const Condition& now() const { return m_levels.back().whole; }

 private:
  struct Level {
    Condition outer;
    Condition taken;
    Condition whole;
  };

  std::vector<Level> m_levels;
  std::size_t m_too_deep = 0;
};

}  // namespace cudaenv
