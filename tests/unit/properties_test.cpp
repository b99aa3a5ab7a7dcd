// CUDAENV_TEST_SEED chooses other cases.

#include <random>

#include "cudaenv/select/activation.hpp"
#include "cudaenv/shell/shell_code.hpp"
#include "support/faults.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

using Numbers = std::vector<std::size_t>;

class Dice {
 public:
  std::size_t below(std::size_t limit) { return m_random() % limit; }
  std::string one_of(const Strings& options) { return options[below(options.size())]; }

  /// From few values, so that prefixes and near misses such as 1 and 10 are common.
  Numbers numbers() {
    Numbers parts(1 + below(3));
    for (std::size_t index = 0; index < parts.size(); ++index) {
      parts[index] = index == 2 ? below(3) : Numbers{0, 1, 2, 9, 10, 12, 100}[below(7)];
    }
    return parts;
  }

  std::string text(bool with_line_breaks) {
    std::string made;
    for (std::size_t left = below(9); left > 0; --left) {
      made += one_of({" ",     "  ",
                      "\t",    "'",
                      "\"",    "\\",
                      "$",     "$HOME",
                      "$(id)", "`id`",
                      "!",     "!!",
                      "*",     "?",
                      "[a]",   "{a,b}",
                      "~",     "#",
                      ";",     "&",
                      "|",     "<",
                      ">",     "(",
                      ")",     "%",
                      "%2C",   ",",
                      ":",     "=",
                      "-n",    "a",
                      "é",     with_line_breaks ? "\n" : "n"});
    }
    return made;
  }

 private:
  std::mt19937_64 m_random{test_setting("CUDAENV_TEST_SEED", 1)};
};

std::string dotted(const Numbers& numbers) {
  Strings parts;
  for (const std::size_t number : numbers) {
    parts.push_back(std::to_string(number));
  }
  return join(parts, ".");
}

Environment some_environment(Dice& dice) {
  const auto folder = [&] { return "/" + replace_all(dice.text(true), ":", ""); };
  Environment environment;
  environment.values[dice.one_of({"A", "B"})] = dice.text(true);
  environment.corrections["C"] = dice.text(true);
  environment.leading_entries[dice.one_of({"PATH", "LIST"})] = {folder(), folder()};
  return environment;
}

}  // namespace

TEST_CASE("versions are ordered as their numbers are") {
  Dice dice;
  for (int turn = 0; turn < 3000; ++turn) {
    const Numbers left = dice.numbers();
    const Numbers right = dice.numbers();
    CAPTURE(left, right);
    REQUIRE(((Version(dotted(left)) <=> Version(dotted(right))) == (left <=> right)));
  }
}

TEST_CASE("a request selects the newest install that starts with its numbers") {
  Dice dice;
  const Sandbox box;
  const Root root(box.root());
  std::vector<Numbers> installed;
  while (installed.size() < 60) {
    if (const Numbers numbers = dice.numbers(); numbers.size() == 3) {
      make_directories(box.toolkit(dotted(installed.emplace_back(numbers))));
    }
  }
  std::ranges::sort(installed, std::greater());
  for (int turn = 0; turn < 500; ++turn) {
    const Numbers wanted = dice.numbers();
    const auto best = std::ranges::find_if(installed, [&](const Numbers& numbers) {
      return std::equal(wanted.begin(), wanted.end(), numbers.begin());
    });
    const std::string typed = dice.one_of({"", "v", "cuda-", "cuda=", "CUDA "}) + dotted(wanted);
    const auto matches = root.matching(parse_specs({typed}).at(0));
    CAPTURE(typed);
    REQUIRE((matches.empty() ? "" : matches.front().name.str()) ==
            (best == installed.end() ? "" : dotted(*best)));
  }
}

TEST_CASE("any text comes back from each real shell as it went in") {
  const auto [shell, program] =
      GENERATE(table<Shell, std::string>({{Shell::sh, "dash"},
                                          {Shell::bash, "bash"},
                                          {Shell::zsh, "zsh -f"},
                                          {Shell::fish, "fish --no-config"},
                                          {Shell::tcsh, "tcsh -f"}}));
  Dice dice;
  VariableChanges changes;
  for (int index = 0; index < 300; ++index) {
    changes[fmt::format("V{}", index)] = dice.text(shell != Shell::tcsh);
  }
  ShellCode code(shell);
  code.change(changes);
  const Sandbox box;
  write(box.home() / "code", code.str());
  // Each shell takes it the way that its integration does.
  write(box.home() / "script", shell == Shell::fish   ? "cat code | source\nenv -0\n"
                               : shell == Shell::tcsh ? "eval \"`cat code`\"\nenv -0\n"
                                                      : "eval \"$(cat code)\"\nenv -0\n");
  const Strings received = split(box.run(program + " script").output, '\0');
  for (const auto& [name, value] : changes) {
    CAPTURE(program, value.value());
    REQUIRE(contains(received, name + "=" + value.value()));
  }
}

TEST_CASE("any run of activations is undone exactly") {
  Dice dice;
  for (int turn = 0; turn < 1000; ++turn) {
    Variables before;
    for (const char* name : {"A", "B", "C", "PATH", "LIST"}) {
      if (dice.below(3) > 0) {
        before[name] = dice.text(true);
      }
    }
    Variables variables = before;
    for (std::size_t left = 1 + dice.below(3); left > 0; --left) {
      const Environment environment = some_environment(dice);
      variables = activate(variables, environment);
      REQUIRE(is_active(variables, environment));
    }
    CAPTURE(variables.at(k_undo_variable));
    REQUIRE(deactivate(variables) == before);
  }
}

}  // namespace cudaenv::test
