#include "support/examples.hpp"

#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

struct Example {
  std::string command;
  Strings shown{};
};

std::vector<Example> examples_in(const std::string& page) {
  std::vector<Example> examples;
  bool inside = false;
  for (const std::string& line : split(page, '\n')) {
    if (line.starts_with("```")) {
      inside = line == "```console";
    } else if (inside && line.starts_with("$ ")) {
      examples.push_back({line.substr(2)});
    } else if (inside && trim(line) != "...") {
      examples.back().shown.emplace_back(trim(line));
    }
  }
  return examples;
}

}  // namespace

Strings guides_for_real_toolkits() {
  return {"build-a-project.md", "old-code.md", "missing-library.md", "torch-extension.md",
          "failed-build.md"};
}

void check_examples(const Sandbox& box, const Path& page, const std::string& preparation) {
  const std::vector<Example> examples = examples_in(read(page));
  REQUIRE_FALSE(examples.empty());
  std::string script = preparation + "\neval \"$(cudaenv init bash)\"; exec 2>&1\n";
  for (const Example& example : examples) {
    script += example.command + "\nprintf 'status %s\\f' $?\n";
  }
  const std::string printed = box.run("set +e +o pipefail\n" + script).output;
  const Strings answers = split(replace_all(printed, box.home().string(), "~"), '\f');
  REQUIRE(answers.size() == examples.size() + 1);
  for (std::size_t index = 0; index < examples.size(); ++index) {
    const auto& [command, shown] = examples[index];
    INFO(page.filename().string() << ": " << command << "\n" << answers[index]);
    if (command.ends_with("# fails")) {
      CHECK_FALSE(answers[index].ends_with("status 0"));
    } else {
      const bool refused = !shown.empty() && shown.front().ends_with(": incompatible");
      CHECK(answers[index].ends_with(refused ? "status 3" : "status 0"));
    }
    for (const std::string& line : shown) {
      CHECK_THAT(answers[index], has(line));
    }
  }
}

}  // namespace cudaenv::test
