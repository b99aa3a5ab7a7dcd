#include "support/agreement.hpp"

#include "cudaenv/model/package.hpp"
#include "cudaenv/model/version.hpp"
#include "support/testing.hpp"

namespace cudaenv::test {
namespace {

std::string title_of(const std::string& install) {
  const Strings words = split_words(install);
  return require_package(words.at(0)).title + " " + words.at(1);
}

/// The commands that work from a pin.
void check_planning(const Sandbox& box, const std::string& source, const Strings& expected) {
  const auto lines = [&](const std::string& script) {
    return lines_of(box.output("cd p; " + script));
  };
  CHECK(lines("cudaenv install -n --json " + source +
              " | jq -r '.installs[] | .package + \" \" + .name'") == expected);
  // A gcc that only this machine needs is not the project's.
  const Strings selected = filtered(expected, [](auto& each) { return !each.starts_with("gcc"); });
  CHECK(lines("cudaenv lock " + source +
              "; grep ^install cudaenv.lock | cut -d' ' -f3,4; rm cudaenv.lock") == selected);
  const std::string setting = source.empty() ? "" : "CUDAENV_SOURCE=" + split_words(source).back();
  CHECK(lines(setting + " cudaenv mirror ~/copy 2>&1 | sed -n 's/: [0-9]* added,.*//p'") ==
        collect(expected, title_of));
}

}  // namespace

void check_agreement(const Sandbox& box, const std::string& source, const Strings& expected,
                     const std::string& nvcc_says) {
  const std::string run = "cd p; cudaenv run " + source;
  const Strings selected = filtered(expected, [](auto& each) { return !each.starts_with("gcc"); });
  const std::string announcement = "Using " + enumerate(collect(selected, title_of));
  const auto check_announced = [&](const Outcome& outcome) {
    CHECK_THAT(outcome.errors, has(announcement + ", because") || has(announcement + ", which") ||
                                   has(announcement + ". CUDA"));
  };
  const Outcome dry =
      box.run(run + " -n --json true | jq -r '.installs[] | .package + \" \" + .name'");
  CHECK(lines_of(dry.output) == expected);
  check_announced(dry);
  const std::string series =
      "CUDA " + leading_version(split_words(expected.front()).back()).series().str();
  const std::string verdicts = box.output("cd p; cudaenv check");
  CHECK_THAT(verdicts, has(series));
  // Which release of a library's series the source has is not asked.
  CHECK(contains_text(verdicts, "with cuDNN") == contains_text(announcement, "cuDNN"));

  const bool is_pinned = is_file(box.home() / "p/.cuda-version");
  const std::string pin = is_pinned ? "cd p; " : "cd p; cudaenv local --detect; ";
  box.output(pin);
  check_planning(box, source, expected);
  box.output(is_pinned ? "" : "rm p/.cuda-version");

  // The second time nothing is missing, and the program that starts quickly decides.
  for (const bool installs : {true, false}) {
    const Outcome outcome =
        box.run(run + " sh -c 'nvcc --version; cudaenv current --json >~/current'");
    check_announced(outcome);
    CHECK_THAT(outcome.output, has(nvcc_says));
    CHECK((installs || !contains_text(outcome.errors, "to download")));
    CHECK(lines_of(box.output("jq -r '.selected[] | .package + \" \" + .name' current")) ==
          selected);
  }
  const std::string locked = source.empty() ? "" : "cudaenv lock " + source + "; ";
  CHECK_THAT(box.output(pin + locked + "cudaenv exec nvcc --version"), has(nvcc_says));
  CHECK_THAT(box.output("cd p; ~/.cudaenv/shims/nvcc --version"), has(nvcc_says));
  CHECK(box.output("cd p; cudaenv install -n --json | jq '[.installs[].archives[]] | length'") ==
        "0");
}

}  // namespace cudaenv::test
