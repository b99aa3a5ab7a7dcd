#include "cudaenv/project/conditions.hpp"

#include "cudaenv/model/component.hpp"
#include "cudaenv/project/project.hpp"

namespace cudaenv {
namespace {

using Atom = std::function<Condition(TestWords)>;

std::string joined_causes(const Condition& first, const Condition& second) {
  return first.cause.size() >= k_longest_cause
             ? first.cause
             : (first.cause + " " + second.cause).substr(0, k_longest_cause);
}

/// Whether `word` is in `list`, whose words have blanks between them.
bool is_listed_in(std::string_view list, std::string_view word) {
  for (auto at = list.find(word); at != list.npos; at = list.find(word, at + 1)) {
    const std::string_view rest = list.substr(at);
    if ((at == 0 || list[at - 1] == ' ') && rest.substr(0, rest.find(' ')) == word) {
      return true;
    }
  }
  return false;
}

class Expression {
 public:
  Expression(TestWords words, const Atom& atom) : m_rest(words), m_atom(&atom) {}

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
      const std::string_view word = m_rest[length];
      open += word == "(" ? 1 : word == ")" ? -1 : 0;
      if (open < 0 || (open == 0 && (word == "AND" || word == "OR"))) {
        break;
      }
    }
    const auto words = std::exchange(m_rest, m_rest.subspan(length)).first(length);
    return words.empty() ? Condition{Truth::maybe} : (*m_atom)(words);
  }

  TestWords m_rest;
  const Atom* m_atom;
};

}  // namespace

bool Condition::is_about(const std::string& name) const {
  if (truth == Truth::yes) {
    return false;
  }
  const std::string stem = stem_of(name);
  const auto lower = [](char each) { return each >= 'A' && each <= 'Z' ? each + 'a' - 'A' : each; };
  return !std::ranges::search(cause, stem.substr(0, stem.find('_')), {}, lower).empty();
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
  const std::string upper = uppercase(name.substr(0, k_longest_cause));
  const auto words = split_at_any(upper, "_");
  const auto has = [&](std::string_view wanted) {
    return std::ranges::any_of(words, [&](auto word) { return is_listed_in(wanted, word); });
  };
  const auto ends_with = [&](std::string_view wanted) {
    const bool is_a_probe = words.size() > 1 && is_listed_in("FOUND ENABLED SUPPORT", words.back());
    return !words.empty() && is_listed_in(wanted, words[words.size() - (is_a_probe ? 2 : 1)]);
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

Condition condition_by_value(std::string_view name, std::string_view value) {
  const bool is_off = value.empty() || is_listed_in("0 OFF NO FALSE N", uppercase(value));
  return {contains(value, '$') ? Truth::maybe
          : is_off             ? Truth::no
                               : Truth::yes,
          std::string(name.substr(0, k_longest_cause))};
}

Condition unknown_condition(TestWords words) {
  std::string text;
  for (std::size_t index = 0; index < words.size() && text.size() < k_longest_cause; ++index) {
    text.append(index == 0 ? "" : " ").append(words[index].substr(0, k_longest_cause));
  }
  return {Truth::maybe, text.substr(0, k_longest_cause)};
}

Condition evaluate(TestWords words, const Atom& atom) { return Expression(words, atom).any_of(0); }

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
