#include "cudaenv/project/simple_commands.hpp"

#include "cudaenv/base/lines.hpp"
#include "cudaenv/base/typed_file.hpp"
#include "cudaenv/project/clues.hpp"

namespace cudaenv {
namespace {

bool is_shell(const std::string& name) {
  return contains(std::array{"sh", "bash", "dash", "zsh"}, name);
}

bool is_launcher(const std::string& name) {
  return contains(
      std::array{"env", "exec", "gdb", "ldd", "mpiexec", "mpirun", "nice", "nohup", "numactl",
                 "setsid", "srun", "stdbuf", "strace", "taskset", "time", "timeout", "valgrind"},
      name);
}

bool is_toolkits_launcher(const std::string& name) {
  return contains(
      std::array{"compute-sanitizer", "cuda-gdb", "cuda-memcheck", "ncu", "nsys", "nvprof"}, name);
}

/// Empty unless it is a shell script.
std::string text_of_script(const Path& file, bool is_named_as_one) {
  const auto start = [&](std::size_t size) {
    return unless_failing([&] { return is_file(file) ? read_file(file, size).value_or("") : ""; });
  };
  const Strings first = split_words(split(start(128) + "\n", '\n').front());
  const bool has_mark =
      !first.empty() && first.front().starts_with("#!") &&
      std::ranges::any_of(first, [](auto& each) { return is_shell(Path(each).filename()); });
  const std::string text = has_mark || is_named_as_one ? start(k_typed_file_limit) : "";
  // This is how pip starts Python where its path is long.
  return contains_text(text, "'exec' ") ? "" : text;
}

/// The words of each command in a line of shell code, without their quotes.
std::vector<Strings> commands_in_line(std::string_view line) {
  std::vector<Strings> commands(1, Strings(1));
  char quote = 0;
  for (const char each : replace_all(std::string(line), ">&", ">")) {
    if (quote == 0 ? each == '"' || each == '\'' : each == quote) {
      quote = quote == 0 ? each : '\0';
    } else if (quote == 0 && contains(std::string_view(";&|()"), each)) {
      commands.emplace_back(1);
    } else if (quote == 0 && (each == ' ' || each == '\t')) {
      commands.back().emplace_back();
    } else {
      commands.back().back() += each;
    }
  }
  for (Strings& words : commands) {
    std::erase(words, "");
  }
  return commands;
}

/// A launcher script finds its program beside itself, in one of these ways.
std::string with_own_folder(std::string text, const Path& script) {
  const std::string folder = script.parent_path();
  for (const auto& [spaced, plain] : {std::pair("$( ", "$("),
                                      {" )", ")"},
                                      {"dirname -- ", "dirname "},
                                      {"cd -- ", "cd "},
                                      {"${BASH_SOURCE[0]}", "$0"},
                                      {"${0}", "$0"},
                                      {"\"$(readlink -f \"$0\")\"", "$0"},
                                      {"\"$(realpath \"$0\")\"", "$0"},
                                      {"\"$0\"", "$0"},
                                      {"${0%/*}", "$(dirname $0)"},
                                      {" &> /dev/null &&", " &&"},
                                      {" >/dev/null 2>&1 &&", " &&"},
                                      {"pwd -P)", "pwd)"},
                                      {"$(cd \"$(dirname $0)\" && pwd)", "$(dirname $0)"},
                                      {"$(cd \"$(dirname $0)/..\" && pwd)", "$(dirname $0)/.."}}) {
    text = replace_all(text, spaced, plain);
  }
  return replace_all(replace_all(text, "=$(dirname $0)", "='" + folder + "'"), "$(dirname $0)",
                     folder);
}

/// `$NAME` and `${NAME}`, where the value is known.
std::string expanded(std::string_view word, const Variables& values) {
  constexpr std::size_t k_longest = 4096;
  std::string result;
  while (!word.empty() && result.size() < k_longest) {
    const bool has_braces = word.starts_with("${");
    const std::string_view rest = word.substr(has_braces ? 2 : 1);
    const std::string name(rest.begin(), word.front() == '$'
                                             ? std::ranges::find_if_not(rest, is_in_name)
                                             : rest.begin());
    if (values.contains(name) && consume(word, has_braces ? "${" + name + "}" : "$" + name)) {
      result += values.at(name);
    } else {
      result += word.front();
      word.remove_prefix(1);
    }
  }
  return result.append(word);
}

/// Where the script or the code stands, after a shell's options.
std::size_t shells_operand(const Strings& words) {
  std::size_t index = 1;
  while (index < words.size() && matches_any(words[index], {"-*", "+*"})) {
    index += !words[index].starts_with("--") && matches_any(words[index], {"*o", "*O"}) ? 2U : 1U;
  }
  return index;
}

class CommandReader {
 public:
  explicit CommandReader(const Situation& situation)
      : m_path{{"PATH", situation.variables.contains("PATH") ? situation.variables.at("PATH")
                                                             : k_default_path}},
        m_values(situation.variables),
        m_directory(situation.directory) {}

  void add(Strings words, int depth) {
    const std::string name = program_name(words.front());
    const Path before = m_directory;
    if (name == "uv" || name == "env") {
      enter_named_folder(words, name == "uv" ? Strings{"--directory"} : Strings{"-C", "--chdir"});
    }
    const bool is_uv_run = name == "uv" && words.size() > 2 && words[1] == "run";
    if (is_uv_run) {
      activate(projects_venv(m_directory).value_or(Venv{m_directory / ".venv"}).prefix);
      const auto script = std::ranges::find_if(
          words, [](auto& each) { return each.ends_with(".py") || each == "-m"; });
      words.insert(script, script == words.end() ? 0 : 1, "python");
    }
    if (is_toolkits_launcher(name)) {
      m_commands.push_back({{name}, {}, m_directory});
    }
    const bool is_nested =
        name == "cudaenv" && words.size() > 2 && matches_any(words[1], {"exec", "each"});
    const bool launches = is_uv_run || is_nested || is_launcher(name) || is_toolkits_launcher(name);
    const auto launched =
        std::find_if(words.begin() + 1, words.end(), [&](const std::string& each) {
          return launches && !each.starts_with('-') && !contains(each, '=') &&
                 is_program(locate(each));
        });
    if (launched != words.end()) {
      add({launched, words.end()}, depth);
    } else if (depth >= k_deepest || !add_shell_code(words, depth)) {
      m_commands.push_back({words, locate(words.front()), m_directory});
    }
    m_directory = before;
  }

  const std::vector<SimpleCommand>& commands() const { return m_commands; }

 private:
  static constexpr int k_deepest = 2;
  static constexpr std::size_t k_most_commands = 500;

  Path locate(const std::string& word) const {
    return find_program(contains(word, '/') ? (m_directory / word).string() : word, m_path)
        .value_or("");
  }

  /// Takes the option out of the words.
  void enter_named_folder(Strings& words, const Strings& options) {
    for (auto word = words.begin() + 1; word != words.end(); ++word) {
      const std::size_t end = word->find('=');
      const auto last = end == std::string::npos ? word + 1 : word;
      if (contains(options, word->substr(0, end)) && last != words.end()) {
        m_directory =
            (m_directory / (last == word ? word->substr(end + 1) : *last)).lexically_normal();
        words.erase(word, last + 1);
        return;
      }
      if (is_program(locate(*word))) {
        return;
      }
    }
  }

  void activate(const Path& venv) {
    m_path["PATH"].insert(0, (venv / "bin").string() + k_list_separator);
  }

  bool add_shell_code(const Strings& words, int depth) {
    const std::size_t operand = shells_operand(words);
    const bool names_shell = is_shell(program_name(words.front())) && operand < words.size();
    if (names_shell && std::ranges::any_of(std::span(words).first(operand), [](auto& each) {
          return matches_glob(each, "-*c*") && !each.starts_with("--");
        })) {
      add_text(words[operand], depth + 1);
      return true;
    }
    const Path script = m_directory / words[names_shell ? operand : 0];
    // The system's own scripts are tools, and start none of the user's programs.
    const std::string text = names_shell || contains(words.front(), '/')
                                 ? with_own_folder(text_of_script(script, names_shell), script)
                                 : "";
    if (!text.empty()) {
      // It may use the toolkit in ways that no command's name shows.
      if (std::ranges::any_of(std::array{"nvcc", "CUDA_HOME", "CUDA_PATH", "`"},
                              [&](auto* each) { return contains_text(text, each); })) {
        m_commands.push_back({{"sh"}, {}, m_directory});
      }
      add_text(text, depth + 1);
    }
    return !text.empty();
  }

  void add_text(std::string_view text, int depth) {
    for_each_statement(text, [&](const Statement& statement) {
      for (const Strings& words : commands_in_line(statement.text)) {
        add_words(words, depth);
      }
    });
  }

  void add_words(Strings words, int depth) {
    for (std::string& word : words) {
      word = expanded(word, m_values);
    }
    const bool assigns = !words.empty() && (words.size() == 1 ||
                                            matches_any(words[0], {"export", "readonly", "local"}));
    if (assigns && contains(words.back(), '=')) {
      const std::size_t end = words.back().find('=');
      m_values[words.back().substr(0, end)] = words.back().substr(end + 1);
    }
    words.erase(words.begin(), std::ranges::find_if(words, [](const std::string& each) {
                  return !contains(each, '=') &&
                         !contains(std::array{"if", "then", "else", "do", "!", "{"}, each);
                }));
    if (words.empty() || m_commands.size() >= k_most_commands) {
      return;
    }
    if (words.size() > 1 && words[0] == "cd") {
      m_directory =
          contains(words[1], '$') ? m_directory : (m_directory / words[1]).lexically_normal();
    } else if (words.size() > 1 && words[1].ends_with("/bin/activate")) {
      activate((m_directory / words[1]).parent_path().parent_path());
    } else {
      add(std::move(words), depth);
    }
  }

  Variables m_path;
  Variables m_values;  ///< The environment, and what the shell code has assigned.
  Path m_directory;
  std::vector<SimpleCommand> m_commands;
};

}  // namespace

std::vector<SimpleCommand> simple_commands(const Strings& command, const Situation& situation) {
  CommandReader reader(situation);
  if (!command.empty()) {
    reader.add(command, 0);
  }
  return reader.commands();
}

}  // namespace cudaenv
