#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

constexpr std::string_view k_separators = " \t,=\"'()";

class Makefile {
 public:
  explicit Makefile(const Reading& file) : m_file(&file), m_branches(file.condition) {}

  void read(const Statement& statement) {
    std::string_view text = statement.text;
    if (text == "else" || consume(text, "else ")) {
      m_branches.otherwise(condition_in(trim(text)).value_or(Condition()));
    } else if (text == "endif") {
      m_branches.close();
    } else if (const auto condition = condition_in(text)) {
      m_branches.open(*condition);
    } else if (!text.starts_with("$(info") && !contains_text(text.substr(0, 6), "echo")) {
      read_words(statement.line, text, assign(text));
    }
  }

 private:
  /// Nothing where it cannot be told.
  std::optional<std::string_view> value_of_variable(const std::string& name) const {
    const Variables& settings = m_file->survey.settings;
    if (const auto set = settings.find(name); set != settings.end()) {
      return contains(set->second, '$') ? std::nullopt
                                        : std::optional<std::string_view>(set->second);
    }
    if (const auto own = m_values.find(name); own != m_values.end()) {
      return own->second == "$" ? std::nullopt : std::optional<std::string_view>(own->second);
    }
    const std::string* elsewhere = m_file->survey.value_of_option(name);
    return elsewhere != nullptr ? std::string_view(*elsewhere) : "";
  }

  Condition equality_in(std::string_view text) const {
    Condition unknown{Truth::maybe, std::string(text.substr(0, 200))};
    const std::string plain = replace_all(text, "$(strip ", "");
    auto words = split_at_any(plain, " \t,\"'(){}");
    const auto dollar = std::ranges::find(words, "$");
    if (words.size() > 3 || dollar == words.end() || dollar + 1 == words.end()) {
      return unknown;
    }
    const std::string name(dollar[1]);
    words.erase(dollar, dollar + 2);
    const std::string wanted(words.empty() ? "" : words.front());
    if (const auto known = condition_by_name(name)) {
      return condition_by_value(name, wanted).truth == Truth::yes ? *known : !*known;
    }
    if (contains(Strings{"Windows_NT", "Darwin", "Linux"}, wanted)) {
      return {wanted == k_own_system.make ? Truth::yes : Truth::no};
    }
    const auto value = value_of_variable(name);
    return value ? Condition{*value == wanted ? Truth::yes : Truth::no,
                             name.substr(0, k_longest_cause)}
                 : unknown;
  }

  Condition presence_of(const std::string& name) const {
    const auto value = value_of_variable(name);
    return condition_by_name(name).value_or(Condition{!value           ? Truth::maybe
                                                      : value->empty() ? Truth::no
                                                                       : Truth::yes,
                                                      name});
  }

  std::optional<Condition> condition_in(std::string_view text) const {
    const bool is_negative = text.starts_with("ifn");
    if (!consume(text, is_negative ? "ifn" : "if")) {
      return std::nullopt;
    }
    const bool compares = consume(text, "eq");
    if (!compares && !consume(text, "def")) {
      return std::nullopt;
    }
    const Condition condition =
        compares ? equality_in(text) : presence_of(std::string(trim(text).substr(0, 80)));
    return is_negative ? !condition : condition;
  }

  /// Returns the name, with a `?` after it if the value is only a default; empty for other lines.
  std::string assign(std::string_view text) {
    const std::size_t equals = text.find('=');
    const std::string_view left = text.substr(0, equals);
    auto words = split_at_any(left, " \t?:+");
    std::erase_if(words, [](auto word) { return word == "export" || word == "override"; });
    if (equals == text.npos || words.size() != 1) {
      return {};
    }
    const std::string name(words.front());
    const Truth truth = m_branches.now().truth;
    if (truth != Truth::no && !(left.ends_with('?') && m_values.contains(name))) {
      const std::string_view value = trim(text.substr(equals + 1));
      const bool is_plain = truth == Truth::yes && !left.ends_with('+') && !contains(value, '$');
      m_values[name] = is_plain ? value : "$";
    }
    return name + (left.ends_with('?') ? "?" : "");
  }

  void read_words(std::size_t line, std::string_view text, const std::string& variable) {
    const Condition& when = m_branches.now();
    const bool is_sure = when.truth == Truth::yes;
    // Such as CUDA12_GENCODE, of which a later line picks one.
    const bool is_one_choice = variable.find_first_of("?0123456789") != std::string::npos ||
                               m_file->survey.settings.contains(variable);
    const bool has_targets = is_sure && !is_one_choice &&
                             (contains_text(text, "arch=") || contains_text(text, "-arch "));
    const bool lists_libraries = contains_text(variable, "LIB");
    for (std::string_view word : split_at_any(text, k_separators)) {
      if (consume(word, "-l") || lists_libraries) {
        m_file->link(line, word, when);
      } else if (is_sure && consume(word, "-D")) {
        m_file->survey.add_default(word, "1");
      } else if (has_targets && word.starts_with("sm_")) {
        m_file->compile_for(line, word);
      }
    }
    if (is_sure) {
      note_toolkit_folders(line, text);
    }
  }

  /// `/usr/local/cuda-11.8`, or `/usr/local/cuda-$(VERSION)`.
  void note_toolkit_folders(std::size_t line, std::string_view text) const {
    for (auto at = text.find("/cuda-"); at != text.npos; at = text.find("/cuda-", at + 1)) {
      std::string_view rest = text.substr(at + std::string_view("/cuda-").size(), 80);
      if (consume(rest, "$(") || consume(rest, "${")) {
        rest =
            value_of_variable(std::string(rest.substr(0, rest.find_first_of(")}")))).value_or("");
      }
      if (const Version version = leading_version(rest); version.size() >= 2) {
        m_file->claim(line, "the folder of CUDA " + version.str(),
                      {.version = version.series(), .trust = Trust::hint, .is_alternative = true});
      }
    }
  }

  const Reading* m_file;
  Branches m_branches;
  Variables m_values;  ///< `$` where it cannot be told.
};

}  // namespace

void read_makefile(const Reading& file) {
  Makefile makefile(file);
  for_each_statement(file.text, [&](const Statement& statement) { makefile.read(statement); });
}

}  // namespace cudaenv
