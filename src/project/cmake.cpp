#include "cudaenv/project/readers.hpp"

namespace cudaenv {
namespace {

struct Call {
  std::string name;
  std::vector<std::string_view> words{};
  std::vector<std::uint32_t> lines{};  ///< Of each word.
};

/// Cuts CMake's text into commands and their words.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : m_rest(text) {}

  std::optional<Call> next() {
    std::string name;
    while (auto word = next_word()) {
      if (*word == "(") {
        return arguments_of(name);
      }
      name = lowercase(*word);
    }
    return std::nullopt;
  }

 private:
  Call arguments_of(const std::string& name) {
    Call call{name};
    int depth = 1;
    while (auto word = next_word()) {
      depth += m_was_quoted ? 0 : *word == "(" ? 1 : *word == ")" ? -1 : 0;
      if (depth == 0) {
        break;
      }
      call.words.push_back(*word);
      call.lines.push_back(m_line);
    }
    return call;
  }

  std::string_view take(std::size_t length) {
    const std::string_view taken = m_rest.substr(0, length);
    m_rest.remove_prefix(taken.size());
    m_line += static_cast<std::uint32_t>(std::ranges::count(taken, '\n'));
    return taken;
  }

  /// Passes over `[==[ ... ]==]`, if that comes next.
  bool skip_brackets() {
    const std::size_t second = m_rest.find_first_not_of('=', 1);
    if (!m_rest.starts_with('[') || second == m_rest.npos || m_rest[second] != '[') {
      return false;
    }
    const std::string end = "]" + std::string(second - 1, '=') + "]";
    take(m_rest.find(end));
    take(end.size());
    return true;
  }

  std::optional<std::string_view> next_word() {
    while (take(m_rest.find_first_not_of(" \t\r\n")), !m_rest.empty()) {
      if (consume(m_rest, "#")) {
        take(skip_brackets() ? 0 : m_rest.find('\n'));
      } else if (!skip_brackets()) {
        m_was_quoted = consume(m_rest, "\"");
        return m_was_quoted ? quoted() : bare();
      }
    }
    return std::nullopt;
  }

  std::string_view quoted() {
    std::size_t length = 0;
    while (length < m_rest.size() && m_rest[length] != '"') {
      length += m_rest[length] == '\\' ? 2U : 1U;
    }
    const std::string_view word = take(length);
    take(1);
    return word;
  }

  std::string_view bare() {
    const auto ends_word = [](char each) {
      return each <= ')' && contains_text(" \t\r\n()\"#", {&each, 1});
    };
    const auto length = std::ranges::find_if(m_rest, ends_word) - m_rest.begin();
    return take(std::max<std::size_t>(static_cast<std::size_t>(length), 1));
  }

  std::string_view m_rest;
  std::uint32_t m_line = 1;
  bool m_was_quoted = false;
};

Condition judge_atom(TestWords words, const Survey& survey) {
  if (words.size() == 3 && words[0] == "CMAKE_SYSTEM_NAME") {
    return {contains_text(words[2], k_own_system.name) ? Truth::yes : Truth::no};
  }
  if (words.size() != 1) {
    return unknown_condition(words);
  }
  const std::string name = replace_all(replace_all(words[0], "${", ""), "}", "");
  if (const auto known = condition_by_name(name)) {
    return *known;
  }
  const std::string* value = survey.value_of_option(name);
  return value != nullptr ? condition_by_value(name, *value)
                          : Condition{Truth::maybe, name.substr(0, k_longest_cause)};
}

bool is_toolkit(std::string_view name) { return name == "CUDAToolkit" || name == "CUDA"; }

void read_find_package(const Call& call, const Reading& file, const Condition& when) {
  const TestWords words = call.words;
  const std::size_t line = call.lines.front();
  const Version version =
      words.size() > 1 ? leading_version(words[1].substr(0, words[1].find("..."))) : Version();
  if (!is_toolkit(words[0])) {
    // Without REQUIRED it does no harm to lack one, so the sources decide.
    if (contains(words, "REQUIRED") || when.truth == Truth::no) {
      file.link(line, words[0] == "TensorRT" ? "nvinfer" : words[0], when);
    }
  } else if (!version.empty() && when.truth == Truth::yes) {
    const bool is_exact = contains(words, "EXACT");
    const std::string says = "CUDA " + version.str() + (is_exact ? " exactly" : " or later");
    file.claim(line, says, {Claim::at_least, version.series()});
    if (is_exact) {
      file.claim(line, says, {Claim::at_most, version.series()});
      file.claim(line, says, {.version = version.series(), .is_implied = true});
    }
  }
}

/// One that is not REQUIRED may be lacking, unless it is the toolkit's own.
void read_find_library(const Call& call, const Reading& file, const Condition& when) {
  constexpr std::array<std::string_view, 4> k_after_names{"HINTS", "PATHS", "PATH_SUFFIXES", "DOC"};
  const bool is_required = contains(call.words, "REQUIRED");
  for (std::size_t index = 1; index < call.words.size(); ++index) {
    const std::string_view name = call.words[index];
    if (contains(k_after_names, name)) {
      break;
    }
    if (!is_required && find_package(name) != nullptr) {
      file.link(call.lines[index], name, when && Condition{Truth::maybe, std::string(name)});
    } else {
      file.link(call.lines[index], name, when);
    }
  }
}

/// The limit that `if(...)` sets, should an error follow it.
std::optional<Clue> limit_tested(const Call& call) {
  const Strings names{"CUDAToolkit_VERSION", "CMAKE_CUDA_COMPILER_VERSION", "CUDA_VERSION",
                      "CUDA_VERSION_STRING"};
  const TestWords words = call.words;
  const Version version = words.size() == 3 ? leading_version(words[2]) : Version();
  if (version.empty() || !contains(names, replace_all(replace_all(words[0], "${", ""), "}", ""))) {
    return std::nullopt;
  }
  if (words[1] == "VERSION_GREATER_EQUAL") {
    return Clue{Claim::at_most, series_below(version)};
  }
  return words[1] == "VERSION_LESS" ? std::optional(Clue{Claim::at_least, version.series()})
                                    : std::nullopt;
}

void read_words(const Call& call, const Reading& file, const Condition& when) {
  const bool links = call.name.ends_with("link_libraries");
  const bool sets_targets =
      call.name == "set" && !contains(call.words, "CACHE") &&
      contains(Strings{"CMAKE_CUDA_ARCHITECTURES", "TORCH_CUDA_ARCH_LIST"}, call.words[0]);
  const bool defines = call.name.ends_with("definitions");
  const bool is_sure = when.truth == Truth::yes;
  for (std::size_t index = 0; index < call.words.size(); ++index) {
    const std::size_t line = call.lines[index];
    const bool is_a_flag =
        contains_text(call.words[index], "arch=") && !contains(call.words[index], '\n');
    for (std::string_view word : split_at_any(call.words[index], " ;,=<>${}")) {
      if (const auto at = word.find("CUDA::"); at != word.npos) {
        file.link(line, word.substr(at + 6), when);
      } else if (contains_text(word, "_LIBRAR") && consume(word, "CUDA_")) {
        file.link(line, word.substr(0, word.find("_LIBRAR")), when);
      } else if (consume(word, "-l") || (links && (index > 0 || call.name == "link_libraries"))) {
        file.link(line, word, when);
      } else if (is_sure && (sets_targets || (is_a_flag && word.starts_with("sm_")))) {
        file.compile_for(line, word);
      } else if (is_sure && defines) {
        consume(word, "-D");
        file.survey.add_default(word, "1");
      }
    }
  }
}

void enter_folder(const Call& call, const Reading& file, const Condition& when) {
  const std::string relative = replace_all(call.words[0], "${CMAKE_CURRENT_SOURCE_DIR}", ".");
  const auto folder = path_from(file.folder.path, relative + "/");
  if (folder && is_folder(file.survey.project.top() / *folder)) {
    // A folder that cannot be told to be off is built.
    const Condition now = when.truth == Truth::no ? when : file.condition;
    Condition& known = file.survey.entered.emplace(*folder, now).first->second;
    known = known || now;
  }
}

}  // namespace

void read_cmake_options(const Reading& file) {
  Lexer lexer(contains_text(lowercase(file.text), "option") || contains_text(file.text, "BOOL")
                  ? file.text
                  : "");
  while (const auto call = lexer.next()) {
    const TestWords words = call->words;
    if (call->name.ends_with("option") && words.size() >= 2) {
      file.survey.add_default(words[0], words.size() > 2 ? words[2] : "OFF");
    } else if (call->name == "set" && words.size() > 3 && words[3] == "BOOL") {
      file.survey.add_default(words[0], words[1]);
    }
  }
}

void read_cmake(const Reading& file) {
  Branches branches(file.condition);
  const auto condition_of = [&](const Call& call) {
    return evaluate(call.words, [&](TestWords words) { return judge_atom(words, file.survey); });
  };
  std::optional<Clue> limit;
  Lexer lexer(file.text);
  while (const auto call = lexer.next()) {
    const std::string& name = call->name;
    const auto tested = std::exchange(limit, std::nullopt);
    if (name == "if") {
      limit = branches.now().truth == Truth::yes ? limit_tested(*call) : std::nullopt;
      branches.open(condition_of(*call));
    } else if (name == "elseif" || name == "else") {
      branches.otherwise(name == "else" ? Condition() : condition_of(*call));
    } else if (name == "function" || name == "macro") {
      branches.open(
          {Truth::maybe, std::string(call->words.empty() ? "" : call->words[0].substr(0, 80))});
    } else if (name == "endif" || name == "endfunction" || name == "endmacro") {
      branches.close();
    } else if (call->words.empty() || name.ends_with("option")) {
      continue;
    } else if (name == "message") {
      if (tested && call->words[0] == "FATAL_ERROR") {
        file.claim(call->lines[0],
                   fmt::format("a check that fails {} CUDA {}",
                               tested->claim == Claim::at_least ? "below" : "above",
                               tested->version.str()),
                   *tested);
      }
    } else if (name == "find_package") {
      read_find_package(*call, file, branches.now());
    } else if (name == "find_library") {
      read_find_library(*call, file, branches.now());
    } else if (name == "add_subdirectory") {
      enter_folder(*call, file, branches.now());
    } else {
      read_words(*call, file, branches.now());
    }
  }
}

}  // namespace cudaenv
