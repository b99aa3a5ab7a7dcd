#include "cudaenv/project/conditions.hpp"

#include "cudaenv/model/component.hpp"
#include "cudaenv/project/project.hpp"

namespace cudaenv {
namespace {

using Atom = std::function<Condition(std::span<const std::string>)>;

std::string joined_causes(const Condition& first, const Condition& second) {
  constexpr std::size_t k_longest = 400;
  return (first.cause.substr(0, k_longest) + " " + second.cause.substr(0, k_longest))
      .substr(0, k_longest);
}

class Expression {
 public:
  Expression(std::span<const std::string> words, const Atom& atom) : m_rest(words), m_atom(&atom) {}

  Condition any_of(std::size_t depth) {
    Condition result = all_of(depth);
    while (take("OR")) {
      const Condition next = all_of(depth);
      result = result || next;
    }
    return result;
  }

 private:
  bool take(std::string_view word) {
    const bool is_next = !m_rest.empty() && m_rest.front() == word;
    m_rest = m_rest.subspan(is_next ? 1 : 0);
    return is_next;
  }

  Condition all_of(std::size_t depth) {
    Condition result = one(depth);
    while (take("AND")) {
      const Condition next = one(depth);
      result = result && next;
    }
    return result;
  }

  Condition one(std::size_t depth) {
    if (depth > k_deepest_nesting) {
      m_rest = {};
      return {Truth::maybe};
    }
    if (take("NOT")) {
      return !one(depth + 1);
    }
    if (take("(")) {
      Condition inner = any_of(depth + 1);
      take(")");
      return inner;
    }
    std::size_t length = 0;
    for (int open = 0; length < m_rest.size(); ++length) {
      const std::string& word = m_rest[length];
      open += word == "(" ? 1 : word == ")" ? -1 : 0;
      if (open < 0 || (open == 0 && (word == "AND" || word == "OR"))) {
        break;
      }
    }
    const auto words = std::exchange(m_rest, m_rest.subspan(length)).first(length);
    return words.empty() ? Condition{Truth::maybe} : (*m_atom)(words);
  }

  std::span<const std::string> m_rest;
  const Atom* m_atom;
};

}  // namespace

bool Condition::is_about(const std::string& name) const {
  const std::string stem = stem_of(name);
  return truth != Truth::yes && contains_text(lowercase(cause), stem.substr(0, stem.find('_')));
}

Condition Condition::operator!() const {
  return {truth == Truth::maybe ? truth : truth == Truth::yes ? Truth::no : Truth::yes, cause};
}

Condition Condition::operator&&(const Condition& other) const {
  if (truth == Truth::maybe && other.truth == Truth::maybe) {
    return {truth, joined_causes(*this, other)};
  }
  return other.truth < truth || other.is_never() || (truth == Truth::yes && cause.empty()) ? other
                                                                                           : *this;
}

Condition Condition::operator||(const Condition& other) const {
  if (truth == Truth::maybe && other.truth == Truth::maybe) {
    return {truth, joined_causes(*this, other)};
  }
  return other.truth > truth || is_never() ? other : *this;
}

std::optional<Condition> condition_by_name(std::string_view name) {
  const std::string upper = uppercase(name);
  const auto words = split_at_any(upper, "_");
  const auto has = [&](std::string_view wanted) {
    return std::ranges::find_first_of(words, split_at_any(wanted, " ")) != words.end();
  };
  const auto ends_with = [&](std::string_view wanted) {
    const bool is_a_probe =
        words.size() > 1 && contains(Strings{"FOUND", "ENABLED", "SUPPORT"}, words.back());
    return !words.empty() &&
           contains(split_at_any(wanted, " "), words[words.size() - (is_a_probe ? 2 : 1)]);
  };
  const bool is_negative = has("NO DISABLE WITHOUT SKIP");
  if ((ends_with("CUDA GPU NVCC CUDACC CUDATOOLKIT") || ends_with(k_own_system.macros) ||
       (has(k_own_system.macros) && ends_with("VER"))) &&
      !has("MULTI STATIC")) {
    return Condition{is_negative ? Truth::no : Truth::yes};
  }
  if (has(k_other_system.macros) || has("APPLE ANDROID QNX HIP HIPCC ROCM MUSA")) {
    return Condition{is_negative ? Truth::yes : Truth::no};
  }
  return std::nullopt;
}

Condition condition_by_value(const std::string& name, const std::string& value) {
  const bool is_off = contains(Strings{"", "0", "OFF", "NO", "FALSE", "N"}, uppercase(value));
  return {contains(value, '$') ? Truth::maybe : is_off ? Truth::no : Truth::yes, name};
}

Condition evaluate(std::span<const std::string> words, const Atom& atom) {
  return Expression(words, atom).any_of(0);
}

void Branches::open(const Condition& condition) {
  if (m_levels.size() > k_deepest_nesting) {
    ++m_too_deep;
  } else {
    m_levels.push_back({now(), condition, now() && condition});
  }
}

void Branches::otherwise(const Condition& condition) {
  if (m_levels.size() > 1 && m_too_deep == 0) {
    Level& level = m_levels.back();
    level.whole = level.outer && !level.taken && condition;
    level.taken = level.taken || condition;
  }
}

void Branches::close() {
  if (m_too_deep > 0) {
    --m_too_deep;
  } else if (m_levels.size() > 1) {
    m_levels.pop_back();
  }
}

}  // namespace cudaenv
